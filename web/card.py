"""A pairing card, to print and keep with the set."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

from firmware_bridge.message import translatable
from web.qr import qr_svg
from web.wifi import Wifi

_CARD = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Maya Code pairing card</title>
<style>
  body {{ width: 110mm; margin: 5mm auto; padding: 7mm; border: 0.6mm double #8a6410; text-align: center;
    font: 11pt/1.35 Georgia, serif; color: #2b1a0c; }}
  h1 {{ margin: 1mm 0; font-size: 18pt; letter-spacing: 0.12em; text-transform: uppercase; }}
  p {{ margin: 2mm 0; }}
  p[lang] + p[lang] {{ font-style: italic; }}
  body > .segno {{ display: block; width: 38mm; margin: auto; }}
  figure {{ display: grid; grid-template-columns: 26mm 1fr; align-items: center; margin: 0;
    text-align: left; }}
  code {{ font-size: 8pt; overflow-wrap: anywhere; }}
</style>
<svg viewBox="0 0 40 20" width="80"><path fill="#b8860b" d="M0 20v-5h5v-5h5V5h5V0h10v5h5v5h5v5h5v5z"/></svg>
<h1>Maya Code</h1>
{steps}
{qr}
<p><code>{url}</code></p>
{others}
</html>
"""
_POINT = translatable("Join the board's Wi-Fi network, then point your phone's camera here.")
_JOIN = translatable("1. Join. Away from the board's home Wi-Fi, point your phone's camera here.")
_PAIR = translatable("2. Pair. Then point it here.")
_OTHERWISE = translatable("If that address does not open, as on some Android phones, use one of these.")


def card(urls: Sequence[str], wifi: Wifi | None, languages: Mapping[str, Callable[[str], str]]) -> str:
    """Paper cannot follow a phone's language, so it has them all. `languages` translate, by their codes."""

    def said(text: str) -> str:
        return "".join(f'<p lang="{escape(code)}">{escape(say(text))}</p>' for code, say in languages.items())

    steps = said(_POINT)
    if wifi:
        login = f"<p><code>{escape(wifi.name)}<br>{escape(wifi.password)}</code></p>"
        steps = said(_JOIN) + qr_svg(wifi.login) + login + said(_PAIR)
    others = "".join(f"<figure>{qr_svg(url)}<code>{escape(url)}</code></figure>" for url in urls[1:])
    return _CARD.format(
        steps=steps, qr=qr_svg(urls[0]), url=escape(urls[0]), others=others and said(_OTHERWISE) + others
    )
