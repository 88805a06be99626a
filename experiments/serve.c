/* Prints an export's probabilities for each text, through libtensorflow and without Python.
 * Usage: serve EXPORT INPUT_TENSOR OUTPUT_TENSOR TEXT...
 * `saved_model_cli show` gives the tensors' names, such as serving_default_text:0. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"

static void check(TF_Status *status) {
    if (TF_GetCode(status) == TF_OK) return;
    fprintf(stderr, "%s\n", TF_Message(status));
    exit(1);
}

static TF_Output find_tensor(TF_Graph *graph, char *name) {
    char *colon = strrchr(name, ':');
    if (colon) *colon = '\0';
    TF_Output found = {TF_GraphOperationByName(graph, name), colon ? atoi(colon + 1) : 0};
    if (found.oper) return found;
    fprintf(stderr, "The graph has no operation %s\n", name);
    exit(1);
}

int main(int argc, char **argv) {
    if (argc < 5) return fprintf(stderr, "Usage: serve EXPORT INPUT OUTPUT TEXT...\n"), 2;
    TF_Status *status = TF_NewStatus();
    TF_Graph *graph = TF_NewGraph();
    const char *tag = "serve";
    TF_Session *session = TF_LoadSessionFromSavedModel(
        TF_NewSessionOptions(), NULL, argv[1], &tag, 1, graph, NULL, status);
    check(status);

    int64_t count = argc - 4;
    TF_Tensor *texts = TF_AllocateTensor(TF_STRING, &count, 1, count * sizeof(TF_TString));
    TF_TString *strings = TF_TensorData(texts);
    for (int row = 0; row < count; row++) {
        TF_StringInit(&strings[row]);
        TF_StringCopy(&strings[row], argv[4 + row], strlen(argv[4 + row]));
    }

    TF_Output input = find_tensor(graph, argv[2]), output = find_tensor(graph, argv[3]);
    TF_Tensor *result;
    TF_SessionRun(session, NULL, &input, &texts, 1, &output, &result, 1, NULL, 0, NULL, status);
    check(status);

    printf("%s\n", TF_Version());
    const float *probabilities = TF_TensorData(result);
    for (int64_t at = 0; at < TF_TensorElementCount(result); at++) printf("%.9g\n", probabilities[at]);
    return 0;
}
