description: {en: "A part for other styles: what the model bears out of other tools' explanations."}
listed: false
steps:
  - {say: outside, outside: true, about: all, label: any, audiences: [expert, trainee]}
