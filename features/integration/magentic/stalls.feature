@integration @magentic
Feature: Stalls
  A team that goes in circles spends money for nothing, and one that replans at
  every hiccup never finishes. The stall count steers between the two.

  Background:
    Given a team of coder and tester

  Scenario Outline: <cause> counts as a stall
    Given a stall limit of 2
    And the manager's ledgers are:
      | satisfied | loop   | progress   | speaker | times          |
      | no        | <loop> | <progress> | coder   | until a replan |
      | yes       |        |            |         |                |
    When the team is given a task
    Then the team replanned after at most 3 stalls
    And the team ends with the manager's answer

    Examples:
      | cause       | loop | progress |
      | A loop      | yes  | yes      |
      | No progress | no   | no       |

  Scenario: The count may reach its limit, and only then go above it
    Given a stall limit of 2
    And the manager's ledgers are:
      | satisfied | loop | progress | speaker | times          |
      | no        | yes  | no       | coder   | until a replan |
      | yes       |      |          |         |                |
    When the team is given a task
    Then the team replanned after exactly 3 stalls

  Scenario: Progress takes a stall off the count
    Given a stall limit of 2
    And the manager's ledgers are:
      | satisfied | progress | speaker |
      | no        | no       | coder   |
      | no        | yes      | coder   |
      | no        | no       | coder   |
      | no        | yes      | coder   |
      | no        | no       | coder   |
      | yes       |          |         |
    When the team is given a task
    Then the manager made 1 plan
    And coder had 5 turns

  Scenario: Progress takes off one stall, not all of them
    Given a stall limit of 3
    And the manager's ledgers are:
      | satisfied | progress | speaker | times          |
      | no        | no       | coder   | 2              |
      | no        | yes      | coder   |                |
      | no        | no       | coder   | until a replan |
      | yes       |          |         |                |
    When the team is given a task
    Then the team replanned after at most 5 stalls

  Scenario: Early progress is not saved up against later stalls
    Given a stall limit of 2
    And the manager's ledgers are:
      | satisfied | progress | speaker | times          |
      | no        | yes      | coder   | 3              |
      | no        | no       | coder   | until a replan |
      | yes       |          |         |                |
    When the team is given a task
    Then the team replanned after at most 3 stalls

  Scenario: Stalls in a row reset the members' chats
    Given a stall limit of 2
    And the manager's ledgers are:
      | satisfied | progress | speaker | times          |
      | no        | no       | coder   | until a replan |
      | no        | yes      | coder   |                |
      | yes       |          |         |                |
    When the team is given a task
    Then coder forgot what was said before the replan
    And the manager knew the task, the latest plan and every reply

  Scenario: A new plan starts with a clean count
    Given a stall limit of 2
    And the manager's ledgers are:
      | satisfied | progress | speaker | times          |
      | no        | no       | coder   | until a replan |
      | no        | no       | tester  | until a replan |
      | yes       |          |         |                |
    When the team is given a task
    Then each replan took as many stalls as the first
