# The title of the saliency figure, which must not tell raters that they are in the control group.
words:
  figure_control: The model's diagnosis
