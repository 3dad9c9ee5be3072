#include "kernels.hpp"

#include "printer.hpp"

#include <orrery/base/text.hpp>
#include <orrery/base/utf8.hpp>
#include <orrery/input/numbers.hpp>

#include <fmt/core.h>

namespace orrery::strand {

bool KernelExecutor::run(const Call& call) {
    if (isReady(call)) {
        execute(call);
        return true;
    }
    for (std::size_t index = 0; index < call.arguments.size(); ++index) {
        dataflow_.suggestName(dataflow_.getAwaitedVariables().back(), call.arguments[index],
                              call.goal.argumentNames[index]);
    }
    return false;
}

bool KernelExecutor::isReady(const Call& call) {
    const std::span first = call.arguments.first(1);
    switch (call.goal.kernel) {
    case Kernel::Assign:
    case Kernel::CurrentNode: return true;
    case Kernel::Is: return dataflow_.readOrAwaitAll(call.arguments.subspan(1));
    case Kernel::GetArg:
    case Kernel::PutArg: return dataflow_.readOrAwaitAll(call.arguments.first(2));
    case Kernel::Length:
    case Kernel::ListToTuple: return isInstantiated(call, first, Instantiation::Spine);
    case Kernel::ListToString:
    case Kernel::ListToInteger: return isInstantiated(call, first, Instantiation::Elements);
    case Kernel::Deref:
    case Kernel::Write:
    case Kernel::WriteLine: return isInstantiated(call, first, Instantiation::Ground);
    case Kernel::Format:
        return dataflow_.readOrAwaitAll(first) &&
               isInstantiated(call, call.arguments.subspan(getFormatIndex(call), 2), Instantiation::Ground);
    default: return dataflow_.readOrAwaitAll(first);
    }
}

bool KernelExecutor::isInstantiated(const Call& call, std::span<const Term> terms, Instantiation required) {
    const auto [entry, isNew] = traversals_.try_emplace(call.process);
    for (std::size_t index = terms.size(); isNew && index-- > 0;) {
        entry->second.pending.push_back(terms[index]);
    }
    const bool isComplete = continueTraversal(entry->second, required);
    if (isComplete) {
        traversals_.erase(entry);
    }
    return isComplete;
}

bool KernelExecutor::continueTraversal(Traversal& traversal, Instantiation required) {
    Buffer<Term>& pending = traversal.pending;
    while (!pending.empty()) {
        Term term = pending.back();
        if (!dataflow_.readOrAwait(term)) {
            return false;
        }
        Term head = term.isList() ? store_.getHead(term) : Term::makeNil();
        if (required == Instantiation::Elements && !dataflow_.readOrAwait(head)) {
            return false;
        }
        pending.pop_back();
        if (term.isList()) {
            stepCounter_.addVisits(2, traversal.visitedCount);
            pending.push_back(store_.getTail(term));
            if (required == Instantiation::Ground) {
                pending.push_back(head);
            }
        } else if (term.isTuple() && required == Instantiation::Ground) {
            const std::span elements = store_.getElements(term);
            stepCounter_.addVisits(elements.size(), traversal.visitedCount);
            pending.append(elements);
            std::reverse(pending.end() - elements.size(), pending.end());
        }
    }
    return true;
}

/// Returns the index of the format string among the arguments: after the stream number, if one is given.
std::size_t KernelExecutor::getFormatIndex(const Call& call) const {
    const std::size_t arity = call.arguments.size();
    return arity == 4 || (arity == 3 && store_.resolve(call.arguments[0]).isInteger()) ? 1 : 0;
}

void KernelExecutor::execute(const Call& call) {
    const std::span arguments = call.arguments;
    const Term first = arguments[0];
    switch (call.goal.kernel) {
    case Kernel::Assign:
        dataflow_.assign(first, arguments[1]);
        signalDone(call, 2);
        break;
    case Kernel::Is:
        dataflow_.assign(first,
                         evaluator_.evaluate(call.goal.expression, arguments.subspan(1), store_)[0].toTerm(store_));
        break;
    case Kernel::Length: dataflow_.assign(arguments[1], computeLength(store_.resolve(first))); break;
    case Kernel::MakeTuple:
        dataflow_.assign(arguments[1], store_.makeTuple(makeVariables(first), Notation::Braces));
        break;
    case Kernel::GetArg:
        dataflow_.assign(arguments[2], getElement(first, arguments[1]));
        signalDone(call, 3);
        break;
    case Kernel::PutArg:
        dataflow_.assign(getElement(first, arguments[1]), arguments[2]);
        signalDone(call, 3);
        break;
    case Kernel::TupleToList:
        dataflow_.assign(arguments[1], store_.makeList(Buffer<Term>(requireTuple(first)), arguments[2]));
        break;
    case Kernel::ListToTuple:
        dataflow_.assign(arguments[1], store_.makeTuple(listElements(store_, first), Notation::Braces));
        break;
    case Kernel::StringToList:
        dataflow_.assign(arguments[1], store_.makeCodeList(requireString(store_, first), arguments[2]));
        break;
    case Kernel::ListToString: dataflow_.assign(arguments[1], store_.makeString(decodeCodeList(store_, first))); break;
    case Kernel::IntegerToList:
        dataflow_.assign(arguments[1],
                         store_.makeCodeList(std::to_string(requireInteger(store_, first)), Term::makeNil()));
        break;
    case Kernel::ListToInteger: dataflow_.assign(arguments[1], parseIntegerTerm(decodeCodeList(store_, first))); break;
    case Kernel::StringToInteger: dataflow_.assign(arguments[1], parseIntegerTerm(requireString(store_, first))); break;
    case Kernel::Deref: signalDone(call, 1); break;
    case Kernel::CurrentNode: dataflow_.assign(first, store_.makeInteger(call.node)); break;
    case Kernel::Error: {
        std::string message;
        printTerm(message, store_, first, {.maxBytes = 1000, .quoteStrings = false, .namesVariables = true});
        throw RuntimeError(truncateTermText(message, 250));
    }
    case Kernel::Write:
    case Kernel::WriteLine:
        output_.write(first, false);
        output_.write(call.goal.kernel == Kernel::WriteLine ? "\n" : "");
        signalDone(call, 1);
        break;
    case Kernel::Format: writeFormatted(call); break;
    case Kernel::MakeList:
        dataflow_.assign(arguments[1],
                         store_.makeList(makeVariables(first), arguments.size() > 2 ? arguments[2] : Term::makeNil()));
        break;
    case Kernel::None:
    case Kernel::Merger: break;
    }
}

void KernelExecutor::signalDone(const Call& call, std::size_t argumentIndex) {
    if (argumentIndex < call.arguments.size()) {
        dataflow_.assign(call.arguments[argumentIndex], Term::makeNil());
    }
}

Term KernelExecutor::computeLength(Term term) {
    std::size_t length = 0;
    if (term.isString()) {
        for (std::string_view rest = store_.getString(term); !rest.empty(); consumeCharacter(rest)) {
            ++length;
        }
        stepCounter_.addSteps(length);
    } else if (term.isNumber()) {
        throwTypeError(store_, term, "a string, a tuple or a list");
    } else {
        length = term.isTuple() ? store_.getElements(term).size() : listElements(store_, term).size();
    }
    return store_.makeInteger(static_cast<std::int64_t>(length));
}

Buffer<Term> KernelExecutor::makeVariables(Term count) {
    const std::int64_t requestedCount = requireInteger(store_, count);
    constexpr std::int64_t maxCount = maxSubtermCount / 2;
    if (requestedCount < 0 || requestedCount > maxCount) {
        throwTypeError(store_, count, "a length from 0 to " + formatCount(maxCount));
    }
    stepCounter_.addSteps(requestedCount);
    Buffer<Term> variables(requestedCount);
    std::ranges::generate(variables, [this] { return dataflow_.makeVariable(); });
    return variables;
}

std::span<const Term> KernelExecutor::requireTuple(Term term) const {
    term = store_.resolve(term);
    if (!term.isTuple()) {
        throwTypeError(store_, term, "a tuple");
    }
    return store_.getElements(term);
}

Term KernelExecutor::getElement(Term index, Term tuple) const {
    const std::int64_t elementNumber = requireInteger(store_, index);
    const std::span elements = requireTuple(tuple);
    if (elementNumber < 1 || elementNumber > std::ssize(elements)) {
        throw RuntimeError(
            fmt::format("a tuple of {} has no element {}", formatCount(elements.size(), "element"), elementNumber));
    }
    return elements[elementNumber - 1];
}

Term KernelExecutor::parseIntegerTerm(std::string_view text) {
    stepCounter_.addSteps(text.size());
    const std::optional<std::int64_t> value = parseInteger(text);
    if (!value) {
        throw RuntimeError(fmt::format("'{}' is not a decimal integer of 64 bits", truncateText(text, 40)));
    }
    return store_.makeInteger(*value);
}

void KernelExecutor::writeFormatted(const Call& call) {
    const std::size_t formatIndex = getFormatIndex(call);
    const std::int64_t stream = formatIndex == 0 ? 1 : requireInteger(store_, call.arguments[0]);
    if (stream != 1 && stream != 2) {
        throwTypeError(store_, call.arguments[0], "a stream: 1 is the output and 2 the error output");
    }
    (stream == 1 ? output_ : errorOutput_).writeFormatted(call.arguments[formatIndex], call.arguments[formatIndex + 1]);
    signalDone(call, formatIndex + 2);
}

Buffer<Term> Merger::collect(std::uint32_t process, TermStore& store, Dataflow& dataflow, StepCounter& stepCounter) {
    const Term mergeAtom = store.makeString("merge");
    Buffer<Term> elements;
    std::size_t visitedCount = 0;
    // `readyInputs_` grows during the loop, so it cannot be range-based.
    for (std::size_t next = 0; next != readyInputs_.size();) {
        const std::uint32_t input = readyInputs_[next++];
        Term rest = dataflow.read(inputs_[input].rest);
        for (; rest.isList() && !dataflow.read(store.getHead(rest)).isVariable();
             rest = dataflow.read(store.getTail(rest))) {
            stepCounter.addVisits(2, visitedCount);
            const Term element = store.resolve(store.getHead(rest));
            const std::span subterms = element.isTuple() ? store.getElements(element) : std::span<const Term>();
            if (subterms.size() == 2 && dataflow.read(subterms[0]) == mergeAtom) {
                readyInputs_.push_back(static_cast<std::uint32_t>(inputs_.size()));
                inputs_.push_back({subterms[1]});
            } else {
                elements.push_back(element);
            }
        }
        inputs_[input] = {rest, rest.isList() ? store.resolve(store.getHead(rest)) : rest};
        if (inputs_[input].awaited.isVariable()) {
            dataflow.addWaiter(inputs_[input].awaited, {process, input, true});
        } else if (!rest.isNil()) {
            throwTypeError(store, rest, "a stream");
        }
    }
    readyInputs_.clear();
    while (isOpen() && inputs_[firstOpenInput_].rest.isNil()) {
        ++firstOpenInput_;
    }
    return elements;
}

void Merger::send(std::span<const Term> elements, TermStore& store, Dataflow& dataflow) {
    const Term tail =
        isOpen() ? dataflow.makeVariable(out_.isVariable() ? store.getBaseName(out_) : Term()) : Term::makeNil();
    dataflow.assign(std::exchange(out_, tail), store.makeList(elements, tail));
}

std::vector<Term> Merger::listInputStreams() const {
    std::vector<Term> streams(inputs_.size());
    std::ranges::transform(inputs_, streams.begin(), &InputStream::rest);
    return streams;
}

} // namespace orrery::strand
