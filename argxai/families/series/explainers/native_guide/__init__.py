"""Native Guide counterfactuals for time series (Delaney, Greene and Keane 2021), extended for ECGs."""
