// Requests to the daemon, with this phone's table key.

import { apiAddress, t } from "./language.js";
import { live, mayPlay, update } from "./live.js";
import { recall, remember } from "./memory.js";
import { toast } from "./toast.js";
import { capital } from "./words.js";

const PATIENCE = 5000;
let showFailure = toast;

/**
 * Without a key of its own, the page relies on the cookie.
 * @returns {Record<string, string>}
 */
export const keyHeader = (key = recall("key")) => (key ? { Authorization: `Bearer ${key}` } : {});

/** Gives the answer's JSON, or throws an error whose message is for the player. */
export async function request(path, { body, key = recall("key"), onHeaders } = {}) {
  const headers = keyHeader(key);
  const abort = new AbortController();
  const options = { headers, signal: abort.signal };
  if (body) {
    headers["Content-Type"] = "application/json";
    Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  }
  const timer = setTimeout(() => abort.abort(), PATIENCE);
  let response, answer;
  try {
    response = await fetch(apiAddress(path), options);
    onHeaders?.(response.headers);
    answer = await response.json();
  } catch {
    throw new Error(t("The board does not answer. Is this phone on its Wi-Fi?"));
  } finally {
    clearTimeout(timer);
  }
  if (response.status === 401) {
    const wasPaired = key || live.access.paired;
    update({ access: { paired: false, open_table: false, known: true } });
    checkAccess();
    if (!wasPaired) throw new Error(t("Only a paired phone may do this. Pair it in the menu."));
    throw new Error(t("This phone is no longer paired. Scan the table's code again."));
  }
  if (!response.ok) throw new Error(capital(answer.error));
  return answer;
}

/** Like `request`, but shows a failure and gives null. */
export function ask(path, body) {
  const show = showFailure;
  return request(path, { body }).catch((error) => {
    show(error.message);
    return null;
  });
}

/** Runs `build`. Should anything that it asks for fail, `show` is given the message instead of the toast. */
export function showingFailures(show, build) {
  const before = showFailure;
  showFailure = show;
  try {
    return build();
  } finally {
    showFailure = before;
  }
}

/**
 * Whether the table carried the command out. The new state comes by the stream, which keeps states in order.
 * The table refuses a command that was meant for another game than its own.
 */
export async function command(name, body = {}) {
  if (!live.current) toast(t("Wait until the page has found the board again."));
  else if (live.access.known && !mayPlay()) toast(t("This phone is only watching. Pair it to play."));
  else return Boolean(await ask(name, name === "sim" ? body : { game: live.state.game, ...body }));
  return false;
}

export async function checkAccess() {
  const key = recall("key");
  let access = await request("access").catch(() => null);
  if (access && !access.paired && key) {
    // A key that was taken on trust while the board was away must not hide a cookie that works.
    access = await request("access", { key: null }).catch(() => access);
    if (access.paired && recall("key") === key) remember("key", null);
  }
  if (access) update({ access: { ...access, known: true } });
  else if (!live.access.known) setTimeout(checkAccess, PATIENCE);
}

/** Takes a key, or an address that ends in one. An old card never displaces a key that works. */
export async function pairWith(text) {
  const key = text.trim().match(/[\w-]*$/)[0];
  const access = await request("access", { key }).catch(() => null);
  const isNew = key !== recall("key");
  if (!access || access.paired) remember("key", key);
  else toast(t("That is not this table's key. It may have been renewed."));
  if (access?.paired && isNew) toast(t("This phone is paired."));
  await checkAccess();
}

export async function pairFromAddress() {
  const address = location.hash;
  if (!address.startsWith("#key=")) return checkAccess();
  history.replaceState(null, "", location.pathname);
  await pairWith(address);
}
