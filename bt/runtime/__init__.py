"""Loaded trees and their agents: what a game holds."""
