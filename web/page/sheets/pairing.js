// A paired phone shows the key to another, or prints it. An unpaired one learns how to get it.

import { ask, checkAccess, pairWith } from "../api.js";
import { button, byId, html, setChildren, svg } from "../dom.js";
import { t } from "../language.js";
import { live, mayPlay } from "../live.js";
import { recall } from "../memory.js";
import { field, form, note } from "./controls.js";
import { pairAtTheTable } from "./entries.js";
import { openSheet } from "./sheet.js";

const QUIET_ZONE = 4;
const CHECK_EVERY = 2000;
const INVITATION = t("Join the board's Wi-Fi network, then point your phone's camera here.");

export const pairingSheet = {
  facts: () => [live.access, recall("key"), live.current],
  build() {
    if (!mayPlay()) return howToPair();
    const body = html("div", { class: "stack" });
    ask("pair", {}).then((answer) => answer && setChildren(body, invitation(answer)));
    watchKey(body);
    return body;
  },
};

/** The key may be renewed on the Pi while its code is on show. */
function watchKey(body) {
  const timer = setInterval(() => (body.offsetParent ? checkAccess() : clearInterval(timer)), CHECK_EVERY);
}

const atTheTable = () => button(t("Pair at the table"), () => openSheet(pairAtTheTable));

const howToPair = () => [
  html("p", null, t("Anyone may watch. To play, scan the table's QR code with this phone's camera.")),
  note(t("It is on the card kept with the set, and in the menu of any paired phone.")),
  atTheTable(),
  form(
    ({ key }) => pairWith(key),
    field(t("Or enter the key"), { name: "key", required: "", autocapitalize: "off", spellcheck: "false" }),
    html("button", { class: "primary" }, t("Pair")),
  ),
];

function invitation({ url, qr, urls, qrs, wifi }) {
  const onlyHere = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const address = () => html("p", { class: "address" }, url);
  const others = () =>
    urls.length > 1 && [
      html("p", null, t("If that address does not open, as on some Android phones, use one of these.")),
      urls.slice(1).map((other, at) =>
        html("div", { class: "other-address" }, qrCode(qrs[at + 1]), html("p", { class: "address" }, other)),
      ),
    ];
  const join = () => [
    html("p", null, t("1. Join. Away from the board's home Wi-Fi, point your phone's camera here.")),
    qrCode(wifi.qr, t("QR code of the Wi-Fi name and password below")),
    html("p", { class: "address" }, wifi.name, html("br"), wifi.password),
    html("p", null, t("2. Pair. Then point it here.")),
  ];
  const print = () => {
    setChildren(
      byId("card"),
      html("h2", null, "Maya Code"),
      wifi ? join() : html("p", null, INVITATION),
      qrCode(qr),
      address(),
      others(),
    );
    window.print();
  };
  return [
    wifi ? join() : note(onlyHere ? t("This address works on this computer only, for example in a second window.") : INVITATION),
    qrCode(qr),
    address(),
    live.access.open_table && note(t("This table is open: anyone on the network may play.")),
    !live.access.paired && atTheTable(),
    button(t("Print a card to keep with the set"), print),
    others(),
  ];
}

function qrCode(rows, label = t("QR code of the address below")) {
  const size = rows.length + 2 * QUIET_ZONE;
  const square = (x, y) => `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z`;
  const d = rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? square(x, y) : ""))).join("");
  return svg(
    "svg",
    {
      class: "qr",
      viewBox: `0 0 ${size} ${size}`,
      role: "img",
      "aria-label": label,
    },
    svg("rect", { width: size, height: size, fill: "#fff" }),
    svg("path", { d }),
  );
}
