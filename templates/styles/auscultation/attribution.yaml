description:
  en: The site and the seconds behind each finding, the undecided ones included.
  de: Die Stelle und die Sekunden hinter jedem Befund, auch hinter den unentschiedenen.
steps:
  - {say: finding, kind: [attribution, background], about: all, each: hypothesis, audiences: [expert, trainee]}
  - {say: found, pick: standing, about: accepted, always: true, audiences: [patient]}
  - {say: not_found, pick: standing, about: rivals}
  - {say: sites, kind: background, about: all}
