const DEVICE = "tactus.device";

/** 128 random bits, in hex. Unlike `crypto.randomUUID`, this works on pages without TLS. */
export function randomWord() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A guest's secret. It lasts as long as the tab does, so two tabs are two players. */
export function deviceSecret() {
  try {
    const secret = window.sessionStorage.getItem(DEVICE) ?? randomWord();
    window.sessionStorage.setItem(DEVICE, secret);
    return secret;
  } catch {
    return randomWord(); // There is no page, or its storage is forbidden.
  }
}
