"""An example plug-in for argxai."""
