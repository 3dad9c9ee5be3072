# The examples on the start page, in this order. `view` is optional, and as for --view.
- file: quicksort.st
  description: "A run as a tree of processes, in two layouts; Space replays it"
  view: two-trees
- file: fib_naive.st
  description: "Wide means parallel: naive Fibonacci fills the circle"
- file: fib_list.st
  description: "Thin means sequential: Fibonacci as a list is one spiral"
- file: queens.st
  description: "An irregular search tree, in which most branches end early"
- file: sieve.st
  description: "A pipeline that grows by one process for each prime"
- file: bounded_buffer.st
  description: "Processes that suspend and resume, as a buffer fills"
- file: ring.st
  description: "Messages between lanes: a token circulates in a ring"
  view: logical
- file: mergesort_bug.st
  description: "From a deadlock to the line that causes it: a missing binding"
- file: deadlock.st
  description: "A deadlock of processes that wait for each other in a cycle"
- file: sor.st
  description: "Logical time separates overlapping iterations; L toggles it"
  view: sor
- file: requests.jsonl
  description: "A perspective orders requests that overtake each other"
  view: requests
- file: two_processes.jsonl
  description: "Two perspectives together show a behavior that neither shows alone"
  view: two-processes
