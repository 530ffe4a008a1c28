from cli.call import Call
from cli.streams import Streams


class Captured(Streams):
    text = ""

    def write(self, stream, data):
        self.text += data.decode()

    def terminal_size(self, stream):
        return None


def test_a_notice_is_not_repeated(tmp_path):
    streams = Captured()
    listener = Call([], str(tmp_path), {}, streams).listener
    for message in ("no model", "no model", "no history"):
        listener.notice(message)
    assert streams.text == "brain: no model\nbrain: no history\n"
