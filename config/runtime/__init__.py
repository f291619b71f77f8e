"""Starting and stopping the processes that make up a Phasemark on one machine."""


class CannotStart(Exception):
    """Its message is for the person at the terminal, and says what to do."""
