"""Read the fitted trees of scikit-learn, XGBoost and LightGBM through their attributes, without importing them."""
