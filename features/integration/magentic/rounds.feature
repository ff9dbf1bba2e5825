@integration @magentic
Feature: A manager leads a team in rounds
  Someone who gives a team a task wants its manager to plan, to hand each turn
  to the member it chose, and to answer once the task is done.

  Scenario: A task that is satisfied in the first round needs no member
    Given a team of coder and tester
    And the manager's ledgers are:
      | satisfied |
      | yes       |
    When the team is given a task
    Then the turns were: plan, ledger, answer
    And the team ends with the manager's answer

  Scenario: The named member, and no other, gets the turn
    Given a team of coder, tester and writer
    And the manager's ledgers are:
      | satisfied | speaker |
      | no        | tester  |
      | yes       |         |
    When the team is given a task
    Then the turns were: plan, ledger, tester, ledger, answer

  Scenario: Without sign-off, several rounds run with no pause
    Given a team of coder and tester
    And the manager's ledgers are:
      | satisfied | speaker |
      | no        | coder   |
      | no        | tester  |
      | no        | coder   |
      | yes       |         |
    When the team is given a task
    Then the turns were: plan, ledger, coder, ledger, tester, ledger, coder, ledger, answer
    And the manager knew the task, the latest plan and every reply
    And the team ends with the manager's answer

  Scenario: A member is given the manager's instruction
    Given a team of coder and tester
    And the manager's ledgers are:
      | satisfied | speaker | instruction           |
      | no        | coder   | Write the sort code   |
      | no        | tester  | Test it               |
      | yes       |         |                       |
    When the team is given a task
    Then coder was told "Write the sort code"
    And tester was told "Test it"

  Scenario: A team of one
    Given a team of coder
    And the manager's ledgers are:
      | satisfied | speaker |
      | no        | coder   |
      | yes       |         |
    When the team is given a task
    Then the turns were: plan, ledger, coder, ledger, answer
    And the team ends with the manager's answer

  Scenario: A team with no members is refused
    Given a team with no members
    When the team is given a task
    Then the team refuses it

  Scenario: A run that has ended takes no new message
    Given a team of coder and tester
    And the manager's ledgers are:
      | satisfied |
      | yes       |
    When the team is given a task
    And the team is given another task after the end
    Then the team refuses it
    And the turns were: plan, ledger, answer
