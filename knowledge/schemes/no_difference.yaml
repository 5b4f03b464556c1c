id: no_difference
evidence: [no_counterfactual]
name: {en: Search for a difference, de: Suche nach einem Unterschied}
