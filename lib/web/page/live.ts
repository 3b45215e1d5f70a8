import { useEffect, useState } from "preact/hooks";
import type { PartName, Parts, Query } from "../parts.ts";
import type { Update } from "../updates.ts";

/** What the server has sent for the current page. */
export interface Live {
  parts: Partial<Parts>;
  errors: string[];
  isOffline: boolean;
}

type Received = Partial<Record<PartName, Update & { page: string }>>;

/** A browser allows few connections to one server, so only a tab in view holds one. Coming back reads all anew. */
function subscribe(url: string, onUpdate: (update: Update) => void, onOffline: (is: boolean) => void): () => void {
  let source: EventSource | undefined;
  const connect = (): void => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(url);
    source.onmessage = ({ data }) => onUpdate(JSON.parse(data));
    source.onopen = () => onOffline(false);
    source.onerror = () => onOffline(true);
  };
  const left = new AbortController();
  document.addEventListener("visibilitychange", connect, { signal: left.signal });
  addEventListener("focus", connect, { signal: left.signal });
  connect();
  return () => {
    left.abort();
    source?.close();
  };
}

/** Follows these parts. What came for another `page` is never shown, but for the team's status. */
export function useLive(page: string, names: readonly PartName[], query: Query): Live {
  const [received, setReceived] = useState<Received>({});
  const [isOffline, setOffline] = useState(false);
  const url = `updates?${new URLSearchParams([...Object.entries(query), ...names.map((name) => ["part", name])])}`;
  useEffect(
    () =>
      subscribe(url, (update) => setReceived((all) => ({ ...all, [update.part]: { ...update, page } })), setOffline),
    [url, page],
  );
  const current = Object.values(received).filter((update) => update.part === "status" || update.page === page);
  return {
    parts: Object.fromEntries(current.map(({ part, data }) => [part, data])),
    errors: [...new Set(current.flatMap(({ error }) => error ?? []))],
    isOffline,
  };
}

/** The time, which moves on each second only while something runs. */
export function useNow(isTicking: boolean): number {
  const [, tick] = useState(0);
  useEffect(() => {
    if (!isTicking) return;
    const timer = setInterval(() => document.hidden || tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [isTicking]);
  return Date.now();
}
