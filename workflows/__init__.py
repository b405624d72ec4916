"""The steps of project.yml. Run each from the repository as `python -m workflows.NAME`."""
