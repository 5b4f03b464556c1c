"""Decode the heart cycle states (S1, systole, S2, diastole) from a network's per-frame log probabilities."""

import numpy as np
from numpy.typing import NDArray

_TRANSITION_COST_NATS = 2.0  # prevents a short run of uncertain frames from being decoded as an extra beat


def decode_states(log_probabilities: NDArray[np.floating]) -> NDArray[np.int8]:
    """Find the most probable state sequence in the cyclic order S1, systole, S2, diastole (Viterbi algorithm).

    Args:
        log_probabilities: Shape (frame_count, 4), with the states in that order.

    Returns:
        State indices of shape (frame_count,).
    """
    s1_score = systole_score = s2_score = diastole_score = 0.0
    transitions = []
    for s1_log, systole_log, s2_log, diastole_log in log_probabilities.tolist():  # faster than NumPy for rows of 4
        s1_entry, systole_entry, s2_entry, diastole_entry = (
            diastole_score - _TRANSITION_COST_NATS,
            s1_score - _TRANSITION_COST_NATS,
            systole_score - _TRANSITION_COST_NATS,
            s2_score - _TRANSITION_COST_NATS,
        )
        transitions.append(
            (s1_entry > s1_score, systole_entry > systole_score, s2_entry > s2_score, diastole_entry > diastole_score)
        )
        s1_score, systole_score, s2_score, diastole_score = (
            max(s1_score, s1_entry) + s1_log,
            max(systole_score, systole_entry) + systole_log,
            max(s2_score, s2_entry) + s2_log,
            max(diastole_score, diastole_entry) + diastole_log,
        )
    state, state_path = int(np.argmax((s1_score, systole_score, s2_score, diastole_score))), []
    for frame_transitions in reversed(transitions):
        state_path.append(state)
        state = (state - frame_transitions[state]) % 4
    return np.array(state_path[::-1], dtype=np.int8)
