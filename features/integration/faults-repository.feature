@integration @faults
Feature: Real repositories
  A user wants the orchestrator to cope with their repository as it is,
  so that they need not tidy it first and nothing of theirs is lost.

  Scenario: The path has spaces and accents
    Given a project with 1 work package
    And the project's folder is named "Mon café d'été"
    When the orchestrator runs
    And the orchestrator merges
    Then all work is on the target branch

  Scenario: The default branch is not main
    Given a project with 1 work package
    And the default branch is "trunk"
    When the orchestrator runs
    And the orchestrator merges
    Then all work is on the target branch

  Scenario: The user's uncommitted changes survive a run and a merge
    Given a project with 1 work package
    And the user has uncommitted changes
    When the orchestrator runs
    And the orchestrator merges
    Then the user's own work can still be found

  Scenario Outline: What an earlier attempt left is not destroyed
    Given a project with 1 work package
    And a <thing> for WP01 is left over
    When the orchestrator runs
    Then the user's own work can still be found

    Examples:
      | thing    |
      | branch   |
      | worktree |

  Scenario: Work that a commit hook refuses is not lost
    Given a project with 1 work package
    And a commit hook refuses the agents' work
    When the orchestrator runs
    Then the work on WP01 can still be found

  Scenario: A brief git lock fails no work package
    Given a project with 1 work package
    And the reviewer of WP01 is held
    When the orchestrator starts
    And the reviewer of WP01 is released during a brief git lock
    And the orchestrator finishes
    Then WP01 is done

  Scenario: A merge that meets a brief git lock waits, or can be made again
    Given a project with 1 work package
    When the orchestrator runs
    And the orchestrator merges during a brief git lock
    And the orchestrator merges again
    Then all work is on the target branch

  Scenario: Two work packages edit one line, and neither side is dropped
    Given a project with 3 independent work packages
    And WP01 and WP02 edit the same line
    When the orchestrator runs
    And the orchestrator merges
    Then the work on WP01 and WP02 can still be found
