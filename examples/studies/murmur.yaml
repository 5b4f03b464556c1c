# The murmur diagram against a comparison model's saliency map, for different raters. The recording is simulated.
# Each arm shows one model's own diagnosis, so add recordings on which the two agree; the build warns of others.
pack: murmur
templates: murmur-wording
cases:
  - {file: ../murmur/simulated_AS.wav, diagnosis: AS}
methods:
  diagram: {}
  saliency: {murmur_controls: {view: spectrogram}}
factors:
  method: [diagram, saliency]
between: all
