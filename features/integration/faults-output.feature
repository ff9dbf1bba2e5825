@integration @faults
Feature: Output that misleads
  A maintainer wants a verdict to be read and never guessed, and odd output to do no harm,
  so that nothing is approved by accident and no good work is thrown away.

  Scenario Outline: Only an approval approves
    Given a project with 1 work package
    And a limit of 2 reviews
    And the reviewer of WP01 <answers> every time
    When the orchestrator runs
    Then WP01 is not done

    Examples:
      | answers                                            |
      | says only "NOT APPROVED"                           |
      | says "model not in approved list" and exits with 1 |
      | only quotes an approval                            |
      | echoes its prompt                                  |
      | prints nothing                                     |
      | prints malformed JSON                              |
      | negates an approval                                |
      | claims success but exits with 1                    |

  @EC4
  Scenario: Malformed output is kept as an error, and the call is made again
    Given a project with 1 work package
    And the orchestrator parses its agents' output
    And the orchestrator retries failed agents
    And the implementer of WP01 prints malformed JSON once
    When the orchestrator runs
    Then the error recorded for WP01 mentions "JSON"
    And WP01 was implemented 2 times
    And WP01 is done

  Scenario: Output that is JSON of another shape crashes nothing
    Given a project with 1 work package
    And the orchestrator retries failed agents
    And the implementer of WP01 prints only "42" once
    When the orchestrator runs
    Then WP01 is done

  Scenario Outline: Good work is accepted whatever comes with it
    Given a project with 1 work package
    And the implementer of WP01 <also> every time
    When the orchestrator runs
    Then WP01 is done

    Examples:
      | also                            |
      | also says "I fixed the error"   |
      | prints 1 MB on stderr           |
      | prints a line of 10 MB          |
      | prints bytes that are not UTF-8 |

  Scenario: A task too long for one argument still arrives
    Given a project with 1 work package
    And each task is 200 KiB long
    When the orchestrator runs
    Then WP01 is done

  Scenario: A task too long for one argument reaches an agent that takes no stdin
    Given a project with 1 work package
    And the implementer is cursor
    And each task is 200 KiB long
    When the orchestrator runs
    Then WP01 is done

  Scenario: An agent waits for the end of its stdin
    Given a project with 1 work package
    And the implementer is cursor
    And the implementer of WP01 waits for the end of stdin
    When the orchestrator runs
    Then WP01 is done

  Scenario: One agent both implements and reviews
    Given a project with 1 work package
    And claude both implements and reviews
    When the orchestrator runs
    Then WP01 is done
