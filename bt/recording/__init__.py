"""Recordings: every agent's ticks in one file, with the trees that made them."""

from bt.recording.agents import RecordedAgent
from bt.recording.frames import RecordingError, is_recording
from bt.recording.layout import Turn
from bt.recording.reader import Recording
from bt.recording.starting import start_recording
from bt.recording.writer import Recorder

__all__ = ["RecordedAgent", "Recorder", "Recording", "RecordingError", "Turn", "is_recording", "start_recording"]
