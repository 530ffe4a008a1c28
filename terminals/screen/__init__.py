"""The headless screen. Only the host imports this package, and only this package imports pyghostty.

A program writes `ESC [ 31 m no`. `Screen.feed` hands that to libghostty-vt. `Screen.text` then gives `no`; a `View`,
which is one window's place in the scrollback and its selection, gets a red span from `rows`; and `repaint` gives the
bytes that draw the same on a real terminal. The other way, `Encoder` turns a key into bytes by the modes of the moment.
"""
