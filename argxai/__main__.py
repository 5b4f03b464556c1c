"""Run the command line as `python -m argxai`."""

from argxai.cli.main import main

main()
