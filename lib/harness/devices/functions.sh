# What Teamwork asks of a device. It is read by a POSIX shell there for each run, and never stored.
export GIT_TERMINAL_PROMPT=0

# Ends a section of both output streams. See sections.ts.
tw_mark() {
  printf '\036%s%s\n' "$tw_word" "$1"
  printf '\036%s%s\n' "$tw_word" "$1" >&2
}

tw_describe() {
  uname -s
  cd
  pwd -P
}

# PROGRAM...: one line for each, with its path or with nothing.
tw_find() {
  for program; do command -v "$program" || echo; done
}

# PATH TEXT
tw_place() {
  umask 077
  mkdir -p "${1%/*}"
  printf %s "$2" >"$1"
}

# Processes

# Lists every live process as PID PARENT GROUP.
tw_processes() {
  if [ -d /proc/self ]; then
    cat /proc/[0-9]*/stat | awk '{ pid = $1; sub(/.*\) /, ""); if ($1 != "Z") print pid, $2, $3 }'
  else
    ps -A -o pid= -o ppid= -o pgid= -o state= | awk '$4 !~ /^Z/ { print $1, $2, $3 }'
  fi
}

# MARK: the processes that have it in their environment.
tw_marked() {
  if [ -d /proc/self ]; then
    grep -l "TEAMWORK_MARK=$1" /proc/[0-9]*/environ | cut -d/ -f3
  else
    ps -axEww -o pid= -o command= | awk -v mark="$1" 'index($0, "TEAMWORK_" "MARK=" mark) { print $1 }'
  fi
}

# MARK [GROUP]: ends the marked processes, the group and all their descendants. It asks first, and then insists.
tw_end() (
  set +e
  members= round=0
  while [ $round -lt 50 ]; do
    members=$(tw_processes | awk -v seeds="$(echo $members $(tw_marked "$1"))" -v group="${2:--1}" '
      BEGIN { split(seeds, list, " "); for (i in list) ours[list[i]] = 1 }
      { parent[$1] = $2; if ($3 == group) ours[$1] = 1 }
      END {
        do {
          grew = 0
          for (pid in parent) if (!(pid in ours) && (parent[pid] in ours)) grew = ours[pid] = 1
        } while (grew)
        for (pid in parent) if (pid in ours) print pid
      }')
    [ -n "$members" ] || exit 0
    if [ $round = 0 ]; then kill -TERM $members; elif [ $round -ge 20 ]; then kill -KILL $members; fi
    round=$((round + 1))
    sleep 0.1 || { sleep 1; round=$((round + 9)); }
  done
  exit 1
) 2>/dev/null

# SPOOL MARK: reads what process.ts sends. Input goes through files, so that a program which reads none of it cannot
# keep a stop from being heard. The end of the connection is a stop too.
tw_listen() {
  trap '' HUP PIPE
  count=0
  while IFS= read -r line; do
    case $line in
      data*) count=$((count + 1)); printf %b "${line#data}" >"$1/$count"; echo $count ;;
      close) echo close ;;
      stop) tw_stop "$1" "$2" ;;
      leave) return ;;
    esac
  done
  tw_stop "$1" "$2"
} 2>/dev/null

# SPOOL MARK: repeats, because the program may not have started yet.
tw_stop() {
  while [ -d "$1" ] && [ ! -e "$1/ended" ]; do
    tw_end "$2" "$(cat "$1/pid")" || return
    sleep 0.1 || sleep 1
  done
}

# SPOOL MARK FOLDER [NAME=VALUE...] -- PROGRAM [ARGUMENT...]
tw_run() (
  spool=$1 mark=$2 folder=$3
  shift 3
  (umask 077; mkdir -p "$spool")
  tw_listen "$spool" "$mark" | {
    while read -r count && [ "$count" != close ]; do cat "$spool/$count"; done 2>/dev/null
  } | {
    (
      cd "$folder" || exit
      while [ "$1" != -- ]; do export "$1"; shift; done
      shift
      export TEAMWORK_MARK="$mark"
      set -- /bin/sh -c 'echo $$ >"$0"; exec "$@"' "$spool/pid" "$@"
      if command -v setsid >/dev/null; then exec setsid "$@"; else exec "$@"; fi
    )
    code=$?
    tw_end "$mark" "$(cat "$spool/pid" 2>/dev/null)"
    true >"$spool/ended"
    tw_mark $code
  }
  rm -rf "$spool"
)

# Code

tw_git() {
  git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.splitIndex=false -c submodule.recurse=false \
    -c gc.autoDetach=false -c user.name=Teamwork -c user.email=teamwork@localhost "$@"
}

# FOLDER
tw_is_worktree() {
  [ -f "$1/.git" ] && tw_git -C "$1" rev-parse --git-dir >/dev/null 2>&1
}

# REPOSITORY URL
tw_clone() {
  [ -e "$1/.git" ] || tw_git clone --quiet --no-checkout -- "$2" "$1"
}

# REPOSITORY HASH [SHALLOW_COMMIT...]: lists commits that need not be sent.
tw_open() {
  [ -e "$1/.git" ] || tw_git init --quiet --object-format="$2" -- "$1"
  cd "$1"
  shift 2
  for commit; do grep -qs "$commit" .git/shallow || echo "$commit" >>.git/shallow; done
  tw_git gc --auto --quiet || true
  tw_git for-each-ref --sort=-committerdate --count=200 --format='%(objectname)'
}

# REPOSITORY FOLDER HEAD SENT: takes a pack, and sees to it that the folder is a worktree.
tw_receive() {
  cd "$1"
  tw_git index-pack --stdin >/dev/null
  tw_git update-ref "refs/teamwork/head/${2##*/}" "$3"
  tw_git update-ref "refs/teamwork/sent/${2##*/}" "$4"
  if tw_is_worktree "$2"; then return; fi
  [ ! -e "$2" ] || mv "$2" "$2.broken-$$"
  tw_git worktree add --quiet --force --detach --no-checkout -- "$2" "$3"
}

# FOLDER: goes there, and finds where git keeps its own files for it.
tw_enter() {
  cd "$1"
  export GIT_CEILING_DIRECTORIES="${1%/*}"
  admin=$(tw_git rev-parse --absolute-git-dir)
  true >>"$admin/provided"
}

# FOLDER HEAD SETUP_INPUTS: makes a clean checkout, and prints "stale" if the setup command is due.
tw_check_out() {
  tw_enter "$1"
  if [ -e "$admin/run" ]; then
    # Nobody came for the last run's work.
    read -r mark sent <"$admin/run"
    tw_end "$mark"
    left=$(tw_snapshot "$1" "$mark" "$sent")
    tw_git update-ref "refs/teamwork/rescue/$mark" "$left"
  fi
  rm -rf "$admin/run" "$admin/index.lock" "$admin/rebase-merge" "$admin/rebase-apply" "$admin/sequencer"
  tw_git checkout --quiet --force --detach "$2" --
  if [ "$(cat "$admin/setup" 2>/dev/null)" = "$3" ]; then
    tw_git -c core.excludesFile="$admin/provided" clean -ffdq
  else
    rm -f "$admin/setup"
    tw_git clean -ffdxq
    echo stale
  fi
}

# FOLDER SETUP_INPUTS: remembers what the setup command made, which is nobody's work.
tw_provided() {
  tw_enter "$1"
  tw_git ls-files -z --others --exclude-standard | tr '\n\000' '?\n' | sed 's/[][\\* ]/\\&/g; s|^|/|' >"$admin/provided"
  echo "$2" >"$admin/setup"
}

# FOLDER MARK SENT MERGE_HEAD [INDEX_ENTRY...]: restores the edits, the index and any merge that is under way.
tw_restore() {
  tw_enter "$1"
  mark=$2 sent=$3 merging=$4
  shift 4
  tw_git read-tree --reset -u "$sent"
  tw_git read-tree --reset HEAD
  [ $# = 0 ] || printf '%s\000' "$@" | tw_git update-index -z --index-info
  [ -z "$merging" ] || echo "$merging" >"$admin/MERGE_HEAD"
  echo "$mark $sent" >"$admin/run"
}

# FOLDER MARK SENT: commits what that run left, and prints the commit. Prints nothing if the run never had the folder.
tw_snapshot() {
  set -e
  tw_is_worktree "$1" || return 0
  tw_enter "$1"
  [ "$(cat "$admin/run" 2>/dev/null)" = "$2 $3" ] || return 0
  tw_git ls-files -z --cached --ignored --exclude-standard >"$admin/added"
  export GIT_INDEX_FILE="$admin/snapshot"
  rm -f "$GIT_INDEX_FILE.lock"
  tw_git read-tree "$3"
  tw_git add --update
  tw_git ls-files -z --others --exclude-standard --exclude-from="$admin/provided" >>"$admin/added"
  tw_git update-index --add --remove -z --stdin <"$admin/added"
  tree=$(tw_git write-tree)
  head=$(tw_git rev-parse --verify --quiet HEAD || echo "$3")
  tw_git commit-tree --no-gpg-sign -p "$3" -p "$head" -m "Work left on a device" "$tree"
}

# FOLDER RESULT SENT
tw_pack() {
  tw_enter "$1"
  printf '%s\n' "$2" "^$3" | tw_git pack-objects --quiet --revs --stdout
}

# FOLDER MARK PATH...: frees the folder, and removes the run's own files.
tw_release() {
  folder=$1 mark=$2
  shift 2
  rm -rf "$@"
  tw_is_worktree "$folder" || return 0
  tw_enter "$folder"
  if grep -qs "^$mark " "$admin/run"; then rm "$admin/run"; fi
}
