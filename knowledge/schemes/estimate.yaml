id: estimate
name: {en: "The model's estimate", de: Schätzung des Modells}
