"""`brain tui`: the desk, drawn with Textual. It decides nothing itself.

An agent is refused a push. The desk's monitor finds a new item and posts it to the `window`, whose top `bar` counts it.
A person presses Ctrl-\\ for the `menu`, 5 for the inbox in `views`, and the key of a `choice`. One of the `dialogs`
shows the command that it stands for, and `acts` has the desk run that in a thread. In `panes`, all other keys go to
the terminal host, and the frames that come back are painted.
"""
