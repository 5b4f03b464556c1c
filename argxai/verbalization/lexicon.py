"""Build finding and hypothesis views from a pack's phrases, with defaults generated from the names."""

from collections.abc import Mapping
from functools import lru_cache

from argxai.argumentation.graph_builder import AudienceText
from argxai.argumentation.rules.texts import SCORE_PLACEHOLDER_PATTERN
from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS
from argxai.io.names import normalize_name
from argxai.schema.base import Localized, Value, localize_text, round_for_output
from argxai.schema.case import CALLER_SOURCE
from argxai.schema.evidence import Region
from argxai.schema.explanation import BaseEstimate
from argxai.schema.messages import fill_placeholders
from argxai.schema.phrases import FindingPhrases, HypothesisPhrases, Phrases, StatePhrases
from argxai.schema.spec import Finding, PackSpec
from argxai.verbalization.environment import TemplateFilters
from argxai.verbalization.locales import FindingNameRules, Locale
from argxai.verbalization.template_repository import load_builtin_locale
from argxai.verbalization.views import FindingView, HypothesisView

MAX_OMITTED_INTERVAL_WIDTH = 0.3


def to_display_name(identifier: str) -> str:
    """Return `identifier` with underscores replaced by spaces.

    Args:
        identifier: A pack, finding, state or hypothesis id.
    """
    return identifier.replace("_", " ")


def extract_fallback_phrases(phrases: Phrases) -> Phrases:
    """Return the phrases that another language can reuse.

    Names are independent of grammar, and an untranslated caveat is safer than a missing one.

    Args:
        phrases: The phrases of the fallback language.
    """
    findings = {
        name: FindingPhrases(
            name=entry.name,
            states={state: StatePhrases(label=state_phrases.label) for state, state_phrases in entry.states.items()},
        )
        for name, entry in phrases.findings.items()
    }
    hypotheses = {
        name: HypothesisPhrases(
            name=entry.name, caution=entry.caution, action=entry.action, patient_action=entry.patient_action
        )
        for name, entry in phrases.hypotheses.items()
    }
    return phrases.model_copy(update={"findings": findings, "hypotheses": hypotheses, "close_call": None})


def _collect_boundaries(spec: PackSpec) -> dict[str, tuple[float, ...]]:
    """Return the cut-offs and band limits by hypothesis id. In a two-class pack, the complement has their mirror."""
    limits = {
        name: {cutoffs.accept_at, cutoffs.reject_at or 0}
        for name, cutoffs in spec.cutoffs.items()
        if name in spec.risk_ids
    }
    if decision := spec.decision:
        positive_limits = limits.setdefault(decision.positive, set())
        positive_limits.update(band.lower_bound for band in decision.bands)
        if spec.mode == "exclusive" and len(spec.hypotheses) == 2:
            [complement] = set(spec.hypothesis_ids) - {decision.positive}
            limits[complement] = {1 - limit for limit in positive_limits}
    return {
        name: tuple(sorted({round_for_output(limit) for limit in values if 0 < limit < 1}))
        for name, values in limits.items()
    }


class Lexicon:
    """A pack's phrases, locale and filters in one language."""

    def __init__(self, spec: PackSpec, phrases: Phrases, locale: Locale, lang: str) -> None:
        """Create the filters and the cache of finding views.

        Args:
            spec: The pack's specification, which defines its hypotheses and findings.
            phrases: The pack's phrases in `lang`.
            locale: The language's conjunctions, numerals and patterns.
            lang: Language code, such as `en`.
        """
        self.lang = lang
        self.filters = TemplateFilters(locale, phrases.subjects)
        self.spec = spec
        self.phrases = phrases
        self.locale = locale
        self._boundaries = _collect_boundaries(spec)
        self.get_finding_view = lru_cache(maxsize=4096)(self._build_finding_view)

    def get_finding_views(self, values: Mapping[str, Value]) -> list[FindingView]:
        """Return one view per finding, in input order.

        Args:
            values: Values by finding id.
        """
        return [self.get_finding_view(name, value) for name, value in values.items()]

    def get_source_name(self, source: str) -> str:
        """Return a report's source as it is written, or the translation of the caller's default source.

        Args:
            source: The source of a report.
        """
        return self.locale.statements["caller"] if source == CALLER_SOURCE else source

    def build_missing_view(self, name: str) -> FindingView:
        """Return the view that words a finding as not measured or not recorded.

        Args:
            name: The finding's id.
        """
        view = self.get_finding_view(name)
        pattern_name = "unrecorded" if self.spec.finding_by_id[name].states else "unmeasured"
        pattern = self.locale.findings.get(pattern_name) or load_builtin_locale("en").findings[pattern_name]
        inline_name = (self.locale.names.get(self.lang) or FindingNameRules()).quote_name(view.name)
        label, noun, clause, because, unreal = (
            fill_placeholders(text or pattern.clause or "", name=inline_name)
            for text in (pattern.label, pattern.noun, pattern.clause, pattern.because, pattern.if_)
        )
        return FindingView(
            name, view.name, view.ask, None, label, noun, False, clause, because, unreal, clause, view.plain_name
        )

    def build_hypothesis_view(
        self,
        estimate: BaseEstimate,
        audience: str,
        include_numbers: bool = True,
        is_short: bool = False,
        is_brief: bool = False,
    ) -> HypothesisView:
        """Return a hypothesis's grammatical forms and formatted probability.

        Args:
            estimate: Its id, probability and interval.
            audience: `expert`, `trainee` or `patient`.
            include_numbers: If false, `percent`, `estimate` and `brief` are empty.
            is_short: If true, `estimate` takes its short form.
            is_brief: If true, `estimate` omits an interval of up to `MAX_OMITTED_INTERVAL_WIDTH`.
        """
        interval = estimate.interval
        if is_brief and interval and interval[1] - interval[0] <= MAX_OMITTED_INTERVAL_WIDTH:
            interval = None
        estimate_form = "short_patient" if is_short and audience == "patient" else audience
        hypothesis_phrases = self.phrases.hypotheses.get(estimate.id) or HypothesisPhrases()
        caution = hypothesis_phrases.caution
        if caution and audience == "patient":
            caution = hypothesis_phrases.patient_caution or self.locale.patient_caution
        name = hypothesis_phrases.name or to_display_name(estimate.id)
        subject = hypothesis_phrases.subject or name
        boundaries = self._boundaries.get(estimate.id, ())
        percent = self.locale.format_percent(estimate.probability, boundaries)
        brief = (
            percent
            if boundaries
            else self.locale.format_brief_estimate(
                estimate.probability, estimate.interval, self.spec.thresholds.ruled_out
            )
        )
        return HypothesisView(
            estimate.id,
            name,
            subject,
            hypothesis_phrases.object or subject,
            hypothesis_phrases.patient or subject,
            caution or "",
            estimate.probability,
            percent if include_numbers else "",
            self.locale.format_estimate(estimate.probability, interval, estimate_form, boundaries)
            if include_numbers
            else "",
            brief if include_numbers else "",
            boundaries,
            (hypothesis_phrases.patient_action if audience == "patient" else hypothesis_phrases.action) or "",
            estimate.id in self.spec.hypothesis_by_id and self.spec.hypothesis_by_id[estimate.id].dangerous,
        )

    def localize_text(self, texts: Localized) -> str:
        """Return a rule, scheme, style or card text in this language, falling back to the phrases' `translations`.

        Args:
            texts: One text by language code.
        """
        text = localize_text(texts, self.lang)
        return text if self.lang in texts else self.phrases.translations.get(text) or text

    def render_audience_text(self, audience_text: AudienceText, audience: str) -> str:
        """Return a rule's text in this language, with its scores and its surrounding pattern.

        Args:
            audience_text: The language-independent text.
            audience: `expert`, `trainee` or `patient`.
        """
        texts = (audience == "patient" and audience_text.patient) or audience_text.text
        text = self.localize_text(texts)
        if (score_ranges := audience_text.score_ranges) is not None and "{" in text:
            is_untranslated = self.lang not in texts and text == texts.get("en")
            locale = load_builtin_locale("en") if is_untranslated else self.locale
            text = SCORE_PLACEHOLDER_PATTERN.sub(
                lambda match: locale.format_score(*score_ranges[match[1]]) if match[1] in score_ranges else "…", text
            )
        return fill_placeholders(self.locale.rules[audience_text.pattern], text=text) if audience_text.pattern else text

    def build_region_view(self, region: Region) -> FindingView:
        """Return a region of a signal in the form of a finding, so that the general templates can cite it.

        Args:
            region: The time span and, optionally, the channel.
        """
        pattern = self.locale.region
        span = fill_placeholders(
            self.locale.region_spans["channel" if region.channel else "time"],
            channel=region.channel or "",
            start=self.locale.format_number(round(region.start_s, 2)),
            end=self.locale.format_number(round(region.end_s, 2)),
        )
        noun, clause, causal_clause, conditional_clause = (
            fill_placeholders(text or "", value=span)
            for text in (pattern.noun, pattern.clause, pattern.because or pattern.clause, pattern.if_)
        )
        return FindingView(span, noun, "", span, span, noun, False, clause, causal_clause, conditional_clause, clause)

    def _build_finding_view(self, name: str, value: Value | None = None) -> FindingView:
        # An external explanation may name a finding that the pack lacks.
        finding = self.spec.finding_by_id.get(name) or Finding(id=name, states=())
        finding_phrases = self.phrases.findings.get(name) or FindingPhrases()
        display_name = finding_phrases.name or to_display_name(name)
        plain_name = finding_phrases.plain_name or display_name
        name_rules = self.locale.names.get(self.lang) or FindingNameRules()
        inline_name = name_rules.quote_name(display_name)
        instruction = finding_phrases.ask or fill_placeholders(self.locale.ask, name=inline_name)
        if value is None:
            return FindingView(name, display_name, instruction, plain_name=plain_name)

        pattern_name = "other"
        if isinstance(value, str):
            state_phrases = finding_phrases.states.get(value) or StatePhrases()
            label = state_phrases.label or to_display_name(value)
            normalized_states = {normalize_name(state) for state in finding.states}
            if (
                len(normalized_states) == 2
                and normalized_states <= TRUE_TOKENS | FALSE_TOKENS
                and normalize_name(label) in TRUE_TOKENS | FALSE_TOKENS
            ):
                if normalize_name(label).isdigit() and name_rules.is_coded(display_name):
                    pattern_name = "coded"
                else:
                    pattern_name = "present" if normalize_name(value) in TRUE_TOKENS else "absent"
                    label = self.locale.findings[pattern_name].label or label
        else:
            state_phrases = finding_phrases.number or StatePhrases()
            unit = finding.unit or ""
            number = self.locale.format_number(value, step=finding.step)
            label = f"{number} {self.phrases.words.get(unit, unit)}".strip()

        patterns = self.locale.findings | name_rules.findings
        pattern = patterns.get(pattern_name, patterns["other"])
        if name_rules.is_plural(display_name):
            pattern = patterns.get(f"{pattern_name}_plural", pattern)
        # The value in parentheses already sets the name apart.
        pattern_subject = inline_name if pattern_name in ("present", "absent") else display_name

        def fill_first_pattern(*candidates: str | None) -> str:
            text = next(candidate for candidate in candidates if candidate)
            is_default = text in (pattern.noun, pattern.clause, pattern.because, pattern.if_)
            return fill_placeholders(text, name=pattern_subject if is_default else display_name, value=label)

        # Where a language's "because" keeps the word order, the pattern has none, and the pack's clause serves.
        causal_clause = fill_first_pattern(state_phrases.because, pattern.because, state_phrases.clause, pattern.clause)
        clause = fill_first_pattern(state_phrases.clause, pattern.clause)
        noun, conditional_clause = (
            fill_first_pattern(state_phrases.noun, pattern.noun),
            fill_first_pattern(state_phrases.if_, pattern.if_),
        )
        return FindingView(
            name,
            display_name,
            instruction,
            value,
            label,
            noun,
            state_phrases.plural or (pattern.plural and not state_phrases.noun),
            clause,
            causal_clause,
            conditional_clause,
            fill_placeholders(state_phrases.patient, name=plain_name, value=label) if state_phrases.patient else clause,
            plain_name,
        )
