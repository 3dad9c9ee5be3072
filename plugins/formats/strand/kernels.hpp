#pragma once

#include "arithmetic.hpp"
#include "dataflow.hpp"
#include "limits.hpp"
#include "output.hpp"
#include "program.hpp"

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace orrery::strand {

/// Executes all built-in goals except merger.
class KernelExecutor {
public:
    struct Call {
        const Goal& goal;
        std::span<const Term> arguments;
        std::uint32_t process;
        std::uint32_t node;
    };

    KernelExecutor(TermStore& store, Dataflow& dataflow, StepCounter& stepCounter)
        : store_(store), dataflow_(dataflow), stepCounter_(stepCounter), output_(store), errorOutput_(store) {}

    /// Returns false if the process must suspend. Throws RuntimeError.
    bool run(const Call& call);
    /// Whether the suspended `process` will continue a saved traversal instead of reading its arguments again.
    [[nodiscard]] bool hasSavedProgress(std::uint32_t process) const { return traversals_.contains(process); }

    [[nodiscard]] const std::string& getOutput() const { return output_.getText(); }
    [[nodiscard]] const std::string& getErrorOutput() const { return errorOutput_.getText(); }

private:
    /// How much of a term must be bound.
    enum class Instantiation : std::uint8_t { Spine, Elements, Ground };
    /// The subterms still to be checked, so that a long stream is traversed once however often the process suspends.
    struct Traversal {
        Buffer<Term> pending;
        std::size_t visitedCount = 0;
    };

    bool isReady(const Call& call);
    bool isInstantiated(const Call& call, std::span<const Term> terms, Instantiation required);
    bool continueTraversal(Traversal& traversal, Instantiation required);
    [[nodiscard]] std::size_t getFormatIndex(const Call& call) const;

    void execute(const Call& call);
    void signalDone(const Call& call, std::size_t argumentIndex);
    Term computeLength(Term term);
    Buffer<Term> makeVariables(Term count);
    [[nodiscard]] std::span<const Term> requireTuple(Term term) const;
    [[nodiscard]] Term getElement(Term index, Term tuple) const;
    Term parseIntegerTerm(std::string_view text);
    void writeFormatted(const Call& call);

    TermStore& store_;
    Dataflow& dataflow_;
    StepCounter& stepCounter_;
    ExpressionEvaluator evaluator_;
    OutputStream output_;
    OutputStream errorOutput_;
    std::unordered_map<std::uint32_t, Traversal> traversals_;
};

/// The state of one merger process.
class Merger {
public:
    Merger(Term in, Term out) : inputs_{{in}}, readyInputs_{0}, out_(out) {}

    void wake(std::uint32_t input) { readyInputs_.push_back(input); }
    /// Returns the available input elements, and makes `process` wait for the tail of each input. Throws RuntimeError.
    Buffer<Term> collect(std::uint32_t process, TermStore& store, Dataflow& dataflow, StepCounter& stepCounter);
    /// Appends `elements` to the output stream, and closes it if no input is open.
    void send(std::span<const Term> elements, TermStore& store, Dataflow& dataflow);

    [[nodiscard]] bool isOpen() const { return firstOpenInput_ < inputs_.size(); }
    /// Returns the variable that the first open input waits for.
    [[nodiscard]] Term getAwaitedVariable() const { return inputs_[firstOpenInput_].awaited; }
    /// These return the remaining parts of the streams.
    [[nodiscard]] std::vector<Term> listInputStreams() const;
    [[nodiscard]] Term getOutputStream() const { return out_; }

private:
    struct InputStream {
        Term rest;
        Term awaited{};
    };

    std::vector<InputStream> inputs_;
    std::vector<std::uint32_t> readyInputs_;
    std::size_t firstOpenInput_ = 0;
    Term out_;
};

} // namespace orrery::strand
