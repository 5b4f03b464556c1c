"""Learn a network's structure and probability tables from counts.

A patient contributes to every table whose variables are all observed for that patient. Each table row is the mean of

Attributes:
    Dirichlet posterior, and retains its sample size for the credible intervals.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import prod
from typing import Literal

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from argxai.families.bayes.network import BayesianNetwork, NetworkVariable, apply_bayes_rule
from argxai.models.base import Floats
from argxai.schema.errors import LimitError

Codes = NDArray[np.int64]
Structure = Literal["naive", "tree"]

UNKNOWN_CODE = -1
MAX_TABLE_ENTRIES = 100_000
_MAX_DISEASES_PER_FINDING = 4
_RISK_PRIOR_SAMPLE_SIZE = 10.0  # weight of the risk factors' marginal effects in each combination, in patients


@dataclass(frozen=True)
class EncodedSample:
    """Training data by variable: `codes` of shape (patient_count,) index into `states`, or are `UNKNOWN_CODE`."""

    states: Mapping[str, tuple[str, ...]]
    codes: Mapping[str, Codes]
    min_patient_count: float = 0  # a state or a table row with fewer patients is not learned from
    patient_codes: Codes | None = None  # equal for the rows of one patient; None if each row is a patient

    def compute_disclosable_counts(self, *names: str) -> tuple[Floats, NDArray[np.bool_], NDArray[np.bool_]]:
        """Return the contingency table with zeros for the groups of fewer than `min_patient_count` patients.

        Args:
            *names: The parents, then the variable.

        Returns:
            The counts, a mask of the suppressed table rows, and a mask of the variable's suppressed states.
        """
        counts = self.compute_contingency_table(*names)
        is_observed = self.codes[names[-1]] != UNKNOWN_CODE
        rare_state_mask = self._find_small_groups(names[-1:], is_observed)
        is_observed &= ~rare_state_mask[self.codes[names[-1]]]
        for name in names[:-1]:
            is_observed &= self.codes[name] != UNKNOWN_CODE
        small_row_mask = self._find_small_groups(names[:-1], is_observed)
        return counts * ~small_row_mask[..., None] * ~rare_state_mask, small_row_mask, rare_state_mask

    def _find_small_groups(self, names: Sequence[str], row_mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        shape = tuple(len(self.states[name]) for name in names)
        group_indices = np.zeros(row_mask.sum(), dtype=np.int64)
        for name, state_count in zip(names, shape, strict=True):
            group_indices = group_indices * state_count + self.codes[name][row_mask]
        if self.patient_codes is not None:
            group_indices = np.unique(self.patient_codes[row_mask] * prod(shape) + group_indices) % prod(shape)
        patient_counts = np.bincount(group_indices, minlength=prod(shape)).reshape(shape)
        return np.asarray((patient_counts > 0) & (patient_counts < self.min_patient_count))

    def compute_contingency_table(self, *names: str) -> Floats:
        """Return the counts of the patients with all variables observed, with one axis for each variable.

        Args:
            *names: The variables, in axis order.
        """
        shape = tuple(len(self.states[name]) for name in names)
        is_observed = np.logical_and.reduce([self.codes[name] != UNKNOWN_CODE for name in names])
        flat_indices = np.ravel_multi_index([self.codes[name] for name in names], shape, mode="clip")
        return np.bincount(flat_indices, is_observed, minlength=prod(shape)).reshape(shape).astype(np.float64)

    def encode_one_hot(self, names: Sequence[str]) -> tuple[NDArray[np.bool_], Codes]:
        """Encode variables as one indicator row for each state.

        Args:
            names: The variables to encode.

        Returns:
            Indicators of shape (total_state_count, patient_count), and the offset of each variable's first row.
        """
        state_counts = [len(self.states[name]) for name in names]
        rows = [
            self.codes[name] == np.arange(state_count)[:, None]
            for name, state_count in zip(names, state_counts, strict=True)
        ]
        return np.concatenate(rows), np.cumsum([0, *state_counts[:-1]])


@dataclass(frozen=True)
class NetworkFitConfig:
    """The hypotheses, structure and priors of a network to fit."""

    target: str | None
    labels: dict[str, str]
    risk_factors: tuple[str, ...]
    structure: Structure
    smoothing: float  # the Dirichlet pseudocount of each table entry
    prevalence: Mapping[str, float]  # by hypothesis; overrides the observed frequency

    @property
    def diseases(self) -> tuple[str, ...]:
        """The names of the hypothesis variables: the target, or the labels."""
        return tuple(self.labels) if self.target is None else (self.target,)


def fit_network(sample: EncodedSample, config: NetworkFitConfig) -> BayesianNetwork:
    """Return a network fitted to the sample, with layers of risk factors, diseases and symptoms.

    Args:
        sample: The training data, with one entry for each variable.
        config: The hypotheses, structure and priors.

    Raises:
        LimitError: If the risk factors make a disease's table larger than `MAX_TABLE_ENTRIES`.
    """
    risk_factors = tuple(name for name in config.risk_factors if name in sample.states)
    symptoms = sorted(
        sample.states.keys() - {*risk_factors, *config.diseases}
    )  # sorted for independence of column order
    parents = {symptom: _select_disease_parents(symptom, sample, config) for symptom in symptoms}
    if config.structure == "tree":
        for parent, child in _select_symptom_edges(symptoms, parents, sample, config.smoothing):
            parents[child] += (parent,)
    fitted_variables = {
        name: _estimate_variable(sample, name, parents.get(name, ()), config.smoothing)
        for name in (*risk_factors, *symptoms)
    }
    for disease in config.diseases:
        fitted_variables[disease] = _fit_disease_variable(
            sample, disease, [fitted_variables[risk_factor] for risk_factor in risk_factors], config
        )
    return BayesianNetwork(tuple(fitted_variables[name] for name in sample.states), config.target, config.labels)


def update_network(network: BayesianNetwork, sample: EncodedSample, strength: float | None) -> BayesianNetwork:
    """Return the network after a Bayesian update of each table with the sample's counts.

    Args:
        network: The prior network.
        sample: The new patients.
        strength: The prior sample size of every table row, or None to use the network's sample sizes.
    """

    def update_variable(variable: NetworkVariable) -> NetworkVariable:
        family = (*variable.parents, variable.name)
        if variable.derived_from:  # the file stores the components; the table is derived on load
            return replace(variable, derived_from=tuple(map(update_variable, variable.derived_from)))
        sample_sizes = variable.sample_sizes if strength is None else np.full(variable.table.shape[:-1], strength)
        assert sample_sizes is not None
        counts = np.zeros(variable.table.shape)
        if sample.codes.keys() >= set(family):
            counts, _, rare_state_mask = sample.compute_disclosable_counts(*family)
            # A rare state gets a fixed number of patients, spread over the rows as the prior network expects them.
            expected_counts = counts.sum(axis=-1, keepdims=True) * variable.table * rare_state_mask
            state_totals = expected_counts.reshape(-1, len(rare_state_mask)).sum(axis=0)
            counts += expected_counts / np.where(state_totals > 0, state_totals, 1) * sample.min_patient_count / 2
        added_counts = counts.sum(axis=-1)
        sources = tuple(
            f"{source}; updated with {count:.0f} local patients" if source and count else source
            for source, count in zip(variable.sources, np.ravel(added_counts), strict=False)
        )
        table = (variable.table * sample_sizes[..., None] + counts) / (sample_sizes + added_counts)[..., None]
        return replace(variable, table=table, sample_sizes=np.asarray(sample_sizes + added_counts), sources=sources)

    return replace(network, variables=tuple(map(update_variable, network.variables)))


def _estimate_variable(
    sample: EncodedSample, name: str, parents: tuple[str, ...], pseudocounts: float | Floats
) -> NetworkVariable:
    counts, small_row_mask, rare_state_mask = sample.compute_disclosable_counts(*parents, name)
    if small_row_mask.any() and parents and np.ndim(pseudocounts) == 0:
        # A suppressed row takes the distribution of the rows that differ from it in the last parent, or of all rows.
        pooled_counts = counts.sum(axis=-2, keepdims=True)
        overall_counts = counts.reshape(-1, counts.shape[-1]).sum(axis=0)
        pooled_counts = np.where(pooled_counts.any(axis=-1, keepdims=True), pooled_counts, overall_counts)
        pooled_fractions = pooled_counts / np.maximum(pooled_counts.sum(axis=-1, keepdims=True), 1)
        counts = np.where(small_row_mask[..., None], pooled_fractions * sample.min_patient_count / 2, counts)
    counts = counts + pseudocounts
    if rare_state_mask.any() and not rare_state_mask.all():
        # A rare state has the same probability in every row, so it is evidence for nothing.
        common_count = max(sample.compute_contingency_table(name)[~rare_state_mask].sum(), 1)
        rare_odds = sample.min_patient_count / 2 / common_count
        counts = np.where(
            rare_state_mask, counts[..., ~rare_state_mask].sum(axis=-1, keepdims=True) * rare_odds, counts
        )
    sample_sizes = np.asarray(counts.sum(axis=-1))
    return NetworkVariable(name, sample.states[name], parents, counts / sample_sizes[..., None], sample_sizes)


def _fit_disease_variable(
    sample: EncodedSample, name: str, risk_factors: Sequence[NetworkVariable], config: NetworkFitConfig
) -> NetworkVariable:
    variable = _estimate_variable(sample, name, (), config.smoothing)
    prevalence = _compute_prevalence(variable, config)
    if not risk_factors:
        return replace(variable, table=prevalence)
    parents = tuple(risk_factor.name for risk_factor in risk_factors)
    if (
        entry_count := prod(len(sample.states[variable_name]) for variable_name in (*parents, name))
    ) > MAX_TABLE_ENTRIES:
        message = (
            f"The risk factors give '{name}' a table of {entry_count:,} entries; the limit is {MAX_TABLE_ENTRIES:,}."
        )
        raise LimitError(message, field="risk_factor", cure="Pass fewer --risk-factor columns.")
    # Most combinations of risk factors are rare, so each is shrunk toward the factors' marginal effects.
    marginal_tables = [_estimate_variable(sample, parent, (name,), config.smoothing).table for parent in parents]
    variable = _estimate_variable(
        sample, name, parents, _RISK_PRIOR_SAMPLE_SIZE * apply_bayes_rule(variable.table, marginal_tables)
    )
    weights = reduce(np.multiply.outer, [risk_factor.table for risk_factor in risk_factors])[..., None]
    table = variable.table
    for _ in range(100):  # rescale until the disease's marginal equals its prevalence
        table = table * prevalence / (table * weights).reshape(-1, len(prevalence)).sum(axis=0)
        table /= table.sum(axis=-1, keepdims=True)
    return replace(variable, table=table)


def _compute_prevalence(disease: NetworkVariable, config: NetworkFitConfig) -> Floats:
    """Return the specified prevalences, with the remainder split by observed frequency; shape (state_count,)."""
    specified_prevalence = dict(config.prevalence)
    if config.target is None:
        specified_prevalence = {
            config.labels[name]: fraction for name, fraction in specified_prevalence.items() if name == disease.name
        }
    fractions = np.array([specified_prevalence.get(state, np.nan) for state in disease.states])
    is_unspecified = np.isnan(fractions)
    if is_unspecified.any():
        fractions[is_unspecified] = (
            disease.table[is_unspecified]
            / disease.table[is_unspecified].sum()
            * (1 - sum(specified_prevalence.values()))
        )
    normalized_fractions: Floats = fractions / fractions.sum()
    return normalized_fractions


def _select_disease_parents(symptom: str, sample: EncodedSample, config: NetworkFitConfig) -> tuple[str, ...]:
    """Return a symptom's disease parents: the target, or labels with a positive log Bayes factor, chosen greedily."""
    if config.target is not None:
        return (config.target,)
    selected_diseases: tuple[str, ...] = ()
    while len(selected_diseases) < min(_MAX_DISEASES_PER_FINDING, len(config.labels)):
        candidates = [disease for disease in config.labels if disease not in selected_diseases]
        gain, disease = max(
            zip(
                _compute_log_bayes_factors(sample, selected_diseases, candidates, [symptom], config.smoothing)[:, 0],
                candidates,
                strict=True,
            )
        )
        if gain <= 0:
            break
        selected_diseases += (disease,)
    return selected_diseases


def _select_symptom_edges(
    symptoms: Sequence[str], parents: Mapping[str, tuple[str, ...]], sample: EncodedSample, smoothing: float
) -> list[tuple[str, str]]:
    """Return the edges of the maximum spanning forest over the symptoms (Chow and Liu), weighted by log Bayes factor.

    Only edges whose log Bayes factor is positive in both directions are candidates.
    """
    gains = np.zeros((len(symptoms), len(symptoms)))
    for parent_set in sorted(set(parents.values())):
        children = [symptom for symptom in symptoms if parents[symptom] == parent_set]
        gains[:, [symptoms.index(child) for child in children]] = _compute_log_bayes_factors(
            sample, parent_set, symptoms, children, smoothing
        )
    graph = nx.Graph()
    for source_index, target_index in np.argwhere(np.triu(np.minimum(gains, gains.T) > 0, k=1)).tolist():
        graph.add_edge(
            symptoms[source_index],
            symptoms[target_index],
            weight=round(gains[source_index, target_index] + gains[target_index, source_index], 9),
        )
    forest = nx.maximum_spanning_tree(graph)
    return [edge for tree in nx.connected_components(forest) for edge in nx.bfs_edges(forest, min(tree))]


def _compute_log_bayes_factors(
    sample: EncodedSample,
    existing_parents: tuple[str, ...],
    candidate_parents: Sequence[str],
    children: Sequence[str],
    smoothing: float,
) -> Floats:
    """Return the log Bayes factor of adding each parent to each child, of shape (candidate_count, child_count).

    The numerator and denominator of each factor count the same patients, and one matrix product of indicators yields
    the counts of all pairs.

    Args:
        sample: The encoded patients.
        existing_parents: The parents that every child has already. They must be fully observed.
        candidate_parents: The variables to try as an additional parent.
        children: The variables that may receive one.
        smoothing: The Dirichlet pseudo-count of each table cell.
    """
    parent_states, parent_offsets = sample.encode_one_hot(candidate_parents)
    child_states, child_offsets = sample.encode_one_hot(children)
    row_priors = smoothing * np.array([len(sample.states[child]) for child in children])

    def compute_log_evidence(cell_counts: Floats) -> Floats:
        totals = np.add.reduceat(cell_counts, child_offsets, axis=1)
        cell_terms = np.add.reduceat(gammaln(cell_counts + smoothing) - gammaln(smoothing), child_offsets, axis=1)
        return np.asarray(cell_terms + gammaln(row_priors) - gammaln(row_priors + totals))

    strata = np.zeros(parent_states.shape[1], dtype=np.int64)
    for name in existing_parents:
        strata = strata * len(sample.states[name]) + sample.codes[name]
    gains = np.zeros((len(candidate_parents), len(children)))
    for stratum in np.unique(strata):
        row_mask = strata == stratum
        counts = (
            parent_states[:, row_mask].astype(np.float32) @ child_states[:, row_mask].T.astype(np.float32)
        ).astype(float)
        gains += np.add.reduceat(compute_log_evidence(counts), parent_offsets) - compute_log_evidence(
            np.add.reduceat(counts, parent_offsets)
        )
    return gains.round(9)
