// Requests to the server that this page came from.

/** Its `status` is 0 if the server did not answer. */
export class Refusal extends Error {
  constructor(status, answer) {
    super(answer.error ?? `the server answered with status ${status}`);
    Object.assign(this, { status, row: answer.row });
  }
}

export async function send(method, path, body, options) {
  const key = localStorage.getItem("key");
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(path, { method, headers, body, ...options }).catch(() => {
    throw new Refusal(0, { error: "the server does not answer; is adika still running?" });
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

export const ask = async (...request) => (await send(...request)).json();
export const modelPath = (model) => `desk/${encodeURIComponent(model.id)}`;
