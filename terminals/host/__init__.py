"""The process that owns a project's PTYs. It has one thread, and never waits for a program or a viewer.

`term open -- make` reaches `requests` through a `peer`. A `Session` starts make on a new PTY. Whatever make writes
is read in turn with every other terminal's output and fed to its screen, so a flood costs time and no memory. An
`attachment` passes the same bytes on to a real terminal; a window that is `watching` is sent the rows that have changed
whenever it asks for more. What an agent sends goes through `typing`, which has the caller's guard judge each command.
"""
