# How Rehearsal drives an orchestrator. This one describes orchestrator.sh: change it to fit yours,
# and run `rehearsal check --subject`. `rehearsal schema adapter` lists every key.
name: my-orchestrator
# Scenarios that need anything else, such as `parallel` or `retries`, are skipped.
capabilities: [review, worktrees, dependencies, auto-merge]
# The first implements and the second reviews. Rehearsal plays both.
agents: [claude, codex]
# Programs from your PATH, beyond git and the usual shell tools.
tools: [tsort]

# Each scenario gets a new git project with these files. A path with `wp` is written for each work package.
project:
  files:
    .gitignore: "/.state/\n/.work/\n"
    "tasks/{{ wp.id }}.md": "{{ wp.task }}"
    "tasks/{{ wp.id }}.needs": "{{ wp.depends_on | join(' ') }}"

# Commands run in that project. A word that starts with ./ names a file beside this one.
commands:
  run: bash ./orchestrator.sh {{ branch }} {{ max_reviews }}

# What each agent call is for.
calls:
  - { when: { prompt: "^Review" }, role: review }
  - { when: { prompt: "^Implement" }, role: implement }

# What the orchestrator expects a reviewer to say.
replies:
  approve: { say: APPROVED }
  reject: { say: "{{ reason }}\nREJECTED" }

# Where it records how a work package stands: planned, doing, for-review, done or failed.
state:
  lanes: { file: ".state/{{ wp.id }}" }
  history: { file: ".state/{{ wp.id }}" }

# How long it must be idle before Rehearsal believes that it will start nothing more.
settle: 300ms
