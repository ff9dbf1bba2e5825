@integration @agents
Feature: Each agent's own ways
  A maintainer wants the orchestrator to call every agent it supports as that
  agent expects, and to understand its answer. Stand-ins print each CLI's
  format; only a real CLI can object to how it is called.

  @FR-003
  Scenario Outline: <implementer> implements and <reviewer> reviews
    Given a project with 1 work package
    And the implementer is <implementer>
    And the reviewer is <reviewer>
    When the orchestrator runs
    Then WP01 is done

    Examples:
      | implementer | reviewer |
      | claude      | codex    |
      | codex       | copilot  |
      | copilot     | gemini   |
      | gemini      | opencode |
      | opencode    | amazon-q |
      | amazon-q    | augment  |
      | augment     | cursor   |
      | cursor      | kilocode |
      | kilocode    | qwen     |
      | qwen        | roo      |
      | roo         | windsurf |
      | windsurf    | claude   |

  Scenario: An agent that trusts PWD still works in its worktree
    Given a project with 1 work package
    And the implementer is opencode
    And the orchestrator is started from a shell
    When the orchestrator runs
    Then WP01 is done
