// Tells from a failed call that the address or the TLS settings are wrong.

import { connect } from "node:net";

import type { Settings } from "./settings.js";

const TLS_ADVICE: [RegExp, string][] = [
  [/wrong version number|packet length too long/i, "the server does not speak TLS; use http://"],
  [
    /self.signed certificate|unable to (verify|get)/i,
    "the server's certificate is from an unknown CA; give that CA as tlsCa",
  ],
  [/altname|does not match cert/i, "use a name from the server's certificate in the address"],
  [/alert/i, "the server refused the session; give tlsCert and tlsKey, from a CA that it trusts"],
  [/certificate/i, "the server's certificate cannot be trusted; check it, and tlsCa"],
];
const TLS_ALERT = 0x15;
const HTTP2_SETTINGS = 4;
const PATIENCE_MS = 1000;

/** Whether no host has this name, or none answers at it. One with no worker running does answer. */
export function isNoSuchHost(details: string): boolean {
  return /Name resolution failed|ENOTFOUND|EHOSTUNREACH|ENETUNREACH/.test(details);
}

/** What to change, if waiting would not help. */
export async function findMistake(to: Settings, details: string): Promise<string | undefined> {
  if (to.tls) {
    const advice = TLS_ADVICE.find(([symptom]) => symptom.test(details))?.[1];
    return advice && `${advice} (${details.trim()})`;
  }
  if (isNoSuchHost(details) || details.includes("ECONNREFUSED")) return undefined;
  const answer = await greet(to);
  if (!answer || answer[3] === HTTP2_SETTINGS) return undefined;
  return answer[0] === TLS_ALERT
    ? "the server speaks TLS; use an https:// address, and tlsCa unless Node trusts its CA"
    : "the server does not speak gRPC; check the port, and whether it needs https://";
}

/** The start of the answer to HTTP/2's greeting, if one comes soon. */
function greet({ host, port }: Settings): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const socket = connect({ host: host.replace(/^\[|\]$/g, ""), port, timeout: PATIENCE_MS });
    const finish = (answer?: unknown): void => {
      socket.destroy();
      resolve(Buffer.isBuffer(answer) && answer.length >= 4 ? answer : undefined);
    };
    for (const event of ["data", "error", "timeout", "close"]) socket.on(event, finish);
    socket.write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
  });
}
