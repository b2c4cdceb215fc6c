"""One file a command. Each holds a click command called `command`; its first line is shown by `bt --help`."""
