"""The debugger and the smells, both of which are readings of a recording.

A live match is shown through a recording of its own, so all of its past can be visited. Only `ui` knows Textual.
"""
