// Streams recordings through Silero VAD, each on its own thread with its own clone of the model.
//
//   detect_voice silero_vad.jit first.raw second.raw
//
// A recording is mono float32 at 16 kHz, as from `sox talk.wav -t f32 -r 16k -c 1 talk.raw`. Each
// line of the output has a recording, a time in seconds and the probability of speech.

#include <pthread.h>
#include <rushlight/c_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 16000, CHUNK = 512 };

struct stream {
  const char* path;
  rushlight_model* model;
  pthread_t thread;
};

static void check(rushlight_status status) {
  if (status == RUSHLIGHT_OK) return;
  fprintf(stderr, "%s\n", rushlight_last_error());
  exit(1);
}

static void* listen_to(void* context) {
  const struct stream* stream = context;
  FILE* audio = fopen(stream->path, "rb");
  if (audio == NULL) {
    perror(stream->path);
    exit(1);
  }
  rushlight_method* forward;
  check(rushlight_model_method(stream->model, "forward", &forward));

  // The arguments are made once: the tensor is the buffer that each chunk is read into.
  float samples[CHUNK];
  const int64_t sizes[] = {1, CHUNK};
  rushlight_value* arguments[2];
  check(rushlight_tensor_wrap(samples, RUSHLIGHT_FLOAT32, sizes, NULL, 2, NULL, NULL, NULL,
                              &arguments[0]));
  check(rushlight_new_int(RATE, &arguments[1]));

  for (long chunk = 0; fread(samples, sizeof(float), CHUNK, audio) == CHUNK; ++chunk) {
    rushlight_value* result;
    float speech;
    check(rushlight_method_call(forward, arguments, NULL, 2, &result));
    check(rushlight_tensor_read(result, RUSHLIGHT_FLOAT32, &speech, sizeof speech));
    rushlight_value_free(result);
    printf("%s %.3f %.6f\n", stream->path, (double)chunk * CHUNK / RATE, speech);
  }

  rushlight_value_free(arguments[0]);
  rushlight_value_free(arguments[1]);
  rushlight_method_free(forward);
  rushlight_model_free(stream->model);
  fclose(audio);
  return NULL;
}

int main(int argc, char** argv) {
  if (argc < 3) {
    fprintf(stderr, "usage: %s silero_vad.jit RECORDING...\n", argv[0]);
    return 2;
  }
  rushlight_model* model;
  check(rushlight_model_load(argv[1], NULL, &model));
  const int count = argc - 2;
  struct stream* streams = calloc(count, sizeof *streams);
  if (streams == NULL) return 1;
  for (int i = 0; i < count; ++i) {
    streams[i].path = argv[i + 2];
    check(rushlight_model_clone(model, &streams[i].model));
    if (pthread_create(&streams[i].thread, NULL, listen_to, &streams[i]) != 0) exit(1);
  }
  for (int i = 0; i < count; ++i) pthread_join(streams[i].thread, NULL);
  free(streams);
  rushlight_model_free(model);
  return 0;
}
