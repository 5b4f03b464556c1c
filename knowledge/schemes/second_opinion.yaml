id: second_opinion
name: {en: Second opinion, de: Zweitmeinung}
