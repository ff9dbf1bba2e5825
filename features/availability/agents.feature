@availability @US2
Feature: Agent availability
  A test developer wants a result to mean the same on any machine, so that a
  missing agent is never taken for a broken orchestrator, or for a pass.

  Each scenario runs Rehearsal on a machine of its own, whose agents are test doubles.

  Background:
    Given a suite with the file "claude.feature":
      """
      Feature: Claude Code
        Scenario: It does a task
          Given a project with 1 work package
          And claude both implements and reviews
          When the orchestrator runs
          Then WP01 is done
      """

  @US2.1 @FR-004 @SC-007
  Scenario: A missing core agent fails its scenario, and is no defect
    Given a machine with codex installed
    When Rehearsal runs with "run claude.feature --mode live --sandbox none"
    Then Rehearsal exits with 2
    And Rehearsal reports "Claude Code is not installed"
    And Rehearsal reports "0 defects, 1 for unavailable agents"

  @US2.1 @FR-004
  Scenario: Offline, a core agent needs its pinned copy, and the user's own does not count
    Given a machine with claude installed
    When Rehearsal runs with "run claude.feature --mode offline"
    Then Rehearsal exits with 2
    And Rehearsal reports "run `rehearsal agents install claude`"

  @US2.2 @US6.2 @FR-005
  Scenario: A missing extended agent is skipped with a warning
    Given a machine with no agent installed
    When Rehearsal runs with "run built-in/smoke --name cursor --mode live --sandbox none"
    Then Rehearsal exits with 0
    And Rehearsal reports "Cursor is not installed"
    And Rehearsal reports "cursor.com/docs/cli"
    And Rehearsal reports "0 passed, 0 failed, 1 skipped"

  @US2.3 @SC-005
  Scenario: With all five core agents, nothing is skipped
    Given a machine with claude, codex, copilot, gemini and opencode installed
    When Rehearsal runs with "run built-in --tags @US3.2 --mode live --sandbox none"
    Then Rehearsal exits with 0
    And Rehearsal reports "will spend tokens: claude, codex, copilot, gemini, opencode"
    And Rehearsal reports "5 passed, 0 failed, 0 skipped"

  @US2.4 @FR-002 @SC-007
  Scenario: An agent that is logged out is unavailable, with the reason
    Given claude is installed but logged out
    When Rehearsal runs with "run claude.feature --mode live --sandbox none"
    Then Rehearsal exits with 2
    And Rehearsal reports "Claude Code is not logged in; claude auth login"
    And Rehearsal reports "0 defects, 1 for unavailable agents"

  @US2.4 @FR-002 @SC-007
  Scenario: Where no probe can tell, the first task shows that an agent is logged out
    Given copilot is installed but logged out
    When Rehearsal runs with "run built-in --tags @US3.2 --agents copilot --mode live --sandbox none"
    Then Rehearsal exits with 2
    And Rehearsal reports "GitHub Copilot CLI is not logged in"
    And Rehearsal reports "0 defects, 1 for unavailable agents"

  @SC-008
  Scenario: Two core agents are enough for a run
    Given a machine with claude and codex installed
    When Rehearsal runs with "run built-in --tags @US3.2 --agents claude,codex --mode live --sandbox none"
    Then Rehearsal exits with 0
    And Rehearsal reports "2 passed, 0 failed, 0 skipped"

  @FR-004
  Scenario: A missing core agent costs the others nothing
    Given a machine with claude and codex installed
    When Rehearsal runs with "run built-in --tags @US3.2 --mode live --sandbox none"
    Then Rehearsal exits with 2
    And Rehearsal reports "2 passed, 3 failed, 0 skipped"

  @FR-001 @FR-002 @FR-003
  Scenario: The user is shown each agent's tier, version and login
    Given a machine with claude, qwen and cursor installed
    And codex is installed but logged out
    When Rehearsal runs with "agents"
    Then Rehearsal exits with 0
    And Rehearsal reports "claude    core      yes        0.0.1    yes"
    And Rehearsal reports "codex     core      yes        0.0.1    no             Codex is not logged in"
    And Rehearsal reports "qwen      extended  yes        0.0.1    unknown"
    And Rehearsal reports "amazon-q  extended  no         -        -              Amazon Q is not installed"

  Scenario: Live agents never run without a choice of sandbox
    Given a machine with claude installed
    When Rehearsal runs with "run claude.feature --mode live"
    Then Rehearsal exits with 2
    And Rehearsal reports "add `--sandbox devcontainer`"

  Scenario: A stand-in run needs no agent, and says that none ran
    Given a machine with no agent installed
    When Rehearsal runs with "run claude.feature"
    Then Rehearsal exits with 0
    And Rehearsal reports "no real agent ran"

  @US6.3 @FR-015 @SC-006
  Scenario: With every extended agent present, each completes its smoke test
    Given a machine with amazon-q, augment, cursor, kilocode, qwen, roo and windsurf installed
    When Rehearsal runs with "run built-in/smoke --mode live --sandbox none"
    Then Rehearsal exits with 0
    And Rehearsal reports "7 passed, 0 failed, 0 skipped"

  @US6.2
  Scenario: No stand-in plays a smoke test
    Given a machine with qwen installed
    When Rehearsal runs with "run built-in/smoke"
    Then Rehearsal exits with 0
    And Rehearsal reports "run `rehearsal agents install qwen`"
    And Rehearsal reports "0 passed, 0 failed, 7 skipped"
