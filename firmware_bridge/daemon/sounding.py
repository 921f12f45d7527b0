"""Sends tunes to the buzzer and sentences to the speaker, and outlives any failure of theirs."""

from firmware_bridge.builds.common.board import Board
from firmware_bridge.message import Message
from firmware_bridge.sound import Cues
from firmware_bridge.table.view import View
from firmware_bridge.wording import sentence
from hw.errors import HardwareError
from hw.tones import Note


class Sounding:
    def __init__(self, board: Board, view: View) -> None:
        self._buzzer, self._speaker = board.buzzer, board.speaker
        self._cues = Cues(view.state)
        self._buzzer_problem = board.buzzer_problem
        self._trouble = board.speaker.trouble if board.speaker else None
        self.can_sound = bool(board.buzzer or board.speaker)

    @property
    def has_news(self) -> bool:
        """Whether the speaker's thread has changed the warnings since they were last asked for."""
        return self._speaker is not None and self._speaker.trouble != self._trouble

    def warnings(self) -> tuple[str, ...]:
        messages = []
        if self._buzzer_problem:
            messages.append(Message("sound.buzzer_failed", detail=self._buzzer_problem))
        self._trouble = trouble = self._speaker.trouble if self._speaker else None
        if trouble:
            messages.append(Message(f"sound.speech.{trouble.kind}", detail=trouble.detail))
        return tuple(map(sentence, messages))

    def show(self, view: View, now: float) -> None:
        if not self.can_sound:
            return
        cue = self._cues.follow(view.state, now)
        if self._buzzer and cue.tune:
            try:
                self._buzzer.play([Note(*note) for note in cue.tune])
                self._buzzer_problem = None
            except HardwareError as error:
                self._buzzer_problem = str(error)
        if self._speaker and cue.hush:
            self._speaker.hush()
        if self._speaker and cue.sentences:
            self._speaker.say(cue.sentences)

    def close(self) -> None:
        """The buzzer is closed with the sensors, whose pins or port it shares."""
        if self._speaker:
            self._speaker.close()
