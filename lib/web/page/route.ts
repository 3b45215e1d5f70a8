import { useEffect, useState } from "preact/hooks";

/** Where the user is: `#/task/developer:T-0001?run=R-0002` has the view `task` and that ref as its subject. */
export interface Route {
  view: string;
  subject: string;
  options: Record<string, string>;
}

function currentRoute(): Route {
  const [path, search] = location.hash.slice(2).split("?");
  const [view, subject = ""] = path.split("/");
  // Unlike decodeURIComponent, this does not throw on a mistyped address.
  const decoded = new URLSearchParams(`subject=${subject}`).get("subject")!;
  return { view, subject: decoded, options: Object.fromEntries(new URLSearchParams(search)) };
}

/** The address of a view. */
export function linkTo(view: string, subject = "", options: Route["options"] = {}): string {
  const search = String(new URLSearchParams(Object.entries(options).filter(([, value]) => value)));
  return `#/${view}${subject && `/${encodeURIComponent(subject).replaceAll("%3A", ":")}`}${search && `?${search}`}`;
}

/** Changes options of the current view, with no new entry in the history. */
export function setOptions(changed: Route["options"]): void {
  const { view, subject, options } = currentRoute();
  location.replace(linkTo(view, subject, { ...options, ...changed }));
}

/** The route, kept up to date. */
export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
