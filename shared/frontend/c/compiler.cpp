/* facet-clang: clang's driver, parser and code generator, from C to bitcode on standard output. It
 * takes clang's command line.
 *
 * clang itself spends three quarters of a small compilation on loading its shared libraries. This
 * program is linked statically and has no optimiser, so it starts at once. */
#include <clang/AST/ASTConsumer.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

namespace {

class WriteBitcode : public clang::ASTFrontendAction {
    llvm::LLVMContext context;
    clang::CodeGenerator *generator = nullptr;

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                          llvm::StringRef file) override {
        context.setDiscardValueNames(compiler.getCodeGenOpts().DiscardValueNames);
        generator = clang::CreateLLVMCodeGen(
            compiler.getDiagnostics(), file, &compiler.getVirtualFileSystem(),
            compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
            compiler.getCodeGenOpts(), context);
        return std::unique_ptr<clang::ASTConsumer>(generator);
    }

    /* Ends the process, to spare it the destructors. */
    void EndSourceFileAction() override {
        if (!getCompilerInstance().getDiagnostics().hasErrorOccurred()) {
            llvm::WriteBitcodeToFile(*generator->GetModule(), llvm::outs());
            llvm::outs().flush();
            std::_Exit(llvm::outs().has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
        }
    }
};

} // namespace

int main(int count, char **words) {
    std::vector<const char *> arguments(words, words + count);
    arguments[0] = FACET_CLANG; /* the driver finds the built-in headers from there */
    clang::CreateInvocationOptions options;
    options.Diags = clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions);
    options.Diags->setIgnoreAllWarnings(true);
    std::shared_ptr<clang::CompilerInvocation> invocation =
        clang::createInvocation(arguments, options);
    if (invocation != nullptr && !options.Diags->hasErrorOccurred()) {
        clang::CompilerInstance compiler;
        compiler.setInvocation(invocation);
        compiler.createDiagnostics();
        WriteBitcode action;
        compiler.ExecuteAction(action);
    }
    return EXIT_FAILURE;
}
