import json
import os
from pathlib import Path

import click

from firmware_bridge.cli.new_file import check_new, write_new_file
from firmware_bridge.daemon.address import ADDRESS_NAME, noted_address, table_key
from firmware_bridge.errors import BridgeError
from firmware_bridge.store.directory import default_data_dir, demo_data_dir
from firmware_bridge.store.store import DATABASE_NAME
from firmware_bridge.wording import catalogues
from web.address import HOTSPOT_ADDRESS, page_urls, paired_url
from web.card import card
from web.qr import qr_text
from web.wifi import own_wifi


@click.command()
@click.option("--data", type=click.Path(path_type=Path), metavar="DIR", help="The table's data directory.")
@click.option("--json", "as_json", is_flag=True, help="Print the addresses and the key as JSON.")
@click.option("--renew", is_flag=True, help="Make a new key first. Every phone must then pair again.")
@click.option(
    "--card",
    "card_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write an HTML card to print.",
)
def pair(data: Path | None, as_json: bool, renew: bool, card_file: Path | None) -> None:
    """Show the page's address with the table key as a QR code."""
    directory = data or _usual_directory()
    if card_file:
        check_new(card_file)
    if renew and not any(os.path.lexists(directory / name) for name in (DATABASE_NAME, ADDRESS_NAME)):
        raise BridgeError(
            "there is no table here, so no key was renewed. Name the table's directory with --data, "
            "and use sudo if the service owns it",
            file=str(directory),
        )
    key = _key(directory, renew)
    address = noted_address(directory, or_else="0.0.0.0")
    wifi = own_wifi(directory)
    urls = [paired_url(page, key) for page in page_urls(address.host, address.port, hotspot=bool(wifi))]
    url, *others = urls
    if card_file:
        languages = {code: catalogues.language(code).translate for code in catalogues.own_names()}
        write_new_file(card_file, card(urls, wifi, languages).encode())
    if as_json:
        shown = {"url": url, "urls": urls, "key": key}
        click.echo(json.dumps(shown | ({"wifi": wifi._asdict()} if wifi else {})))
        return
    if wifi:
        _show_qr(wifi.login)
        click.echo(f'Away from home, first join the Wi-Fi "{wifi.name}". Its password is {wifi.password}\n')
    if others:
        _show_qr(others[0])
        click.echo("A phone that cannot open a .local name, as some with Android, needs an IP address:")
        for other in others:
            where = " (on the board's own Wi-Fi)" if f"//{HOTSPOT_ADDRESS}:" in other else ""
            click.echo(f"  {other}{where}")
        click.echo()
    _show_qr(url)
    click.echo(f"Point a phone's camera at the code, or open {url}")
    if card_file:
        click.echo(f"To print the card, open {card_file} in a browser.")


def _usual_directory() -> Path:
    """The table's, as `run` finds it. Where there is no table, the demo's."""
    from firmware_bridge.settings.last_good import last_good_settings
    from firmware_bridge.settings.loading import load_settings_file, salvage_settings, settings_path
    from firmware_bridge.settings.saving import data_dir

    if os.path.lexists(path := settings_path(None)):
        try:
            return data_dir(load_settings_file(path))
        except BridgeError as error:
            # The service is up all the same, and its page needs the key.
            click.echo(f"The settings need mending: {error}", err=True)
            copy = last_good_settings(path)
            return (copy.data if copy else salvage_settings(path)[0]) or default_data_dir()
    only_a_demo = not os.path.lexists(default_data_dir()) and os.path.lexists(demo_data_dir())
    return demo_data_dir() if only_a_demo else default_data_dir()


def _key(directory: Path, renew: bool) -> str:
    key = table_key(directory)
    try:
        stored = key.renew() if renew else key.stored()
    except OSError as error:
        remedy = ". If the service owns it, run this with sudo" if isinstance(error, PermissionError) else ""
        cause = f"cannot use the table key: {error.strerror}{remedy}"
        raise BridgeError(cause, file=str(key.path)) from None
    if key.was_lost:
        click.echo("The table key was lost, and this is a new one. Every phone must pair again.", err=True)
    return stored


def _show_qr(url: str) -> None:
    # Fixed colours, since a camera cannot read the code from a terminal with a light background otherwise.
    lines = [click.style(line, fg="bright_white", bg="black") for line in qr_text(url).splitlines()]
    try:
        click.echo("\n".join(lines))
    except UnicodeEncodeError:
        click.echo("This terminal cannot draw the code. Use --card instead.")
