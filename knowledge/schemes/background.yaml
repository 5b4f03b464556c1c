id: background
evidence: [background]
name: {en: Background knowledge, de: Hintergrundwissen}
