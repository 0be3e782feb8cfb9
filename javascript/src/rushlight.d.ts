// What Emscripten makes. The build exports each function that is named here, and no other.

export type Pointer = number;
type Status = number;

/** The functions of c_api.h and buffers.cpp. A pointer that one returns is signed. */
export interface Native {
  wasmMemory: WebAssembly.Memory;

  _rushlight_buffer_new(bytes: number): Pointer;
  _rushlight_buffer_release(data: Pointer): void;
  _rushlight_buffer_wrap: TensorMaker;

  _rushlight_last_error(): Pointer;
  _rushlight_set_memory_limit(bytes: number): void;
  _rushlight_set_time_limit(seconds: number): void;

  _rushlight_model_load_bytes(data: Pointer, size: number, device: Pointer, out: Pointer): Status;
  _rushlight_model_compile(source: Pointer, device: Pointer, out: Pointer): Status;
  _rushlight_model_clone: Getter;
  _rushlight_model_to(model: Pointer, device: Pointer, dtype: number, out: Pointer): Status;
  _rushlight_model_save_bytes: Getter;
  _rushlight_model_set_training(model: Pointer, training: number): Status;
  _rushlight_model_check_methods: Getter;
  _rushlight_model_method_names: Getter;
  _rushlight_model_attribute_names: Getter;
  _rushlight_model_extra_file_names: Getter;
  _rushlight_model_attribute: GetterByName;
  _rushlight_model_set_attribute(model: Pointer, name: Pointer, value: Pointer): Status;
  _rushlight_model_extra_file: GetterByName;
  _rushlight_model_method: GetterByName;
  _rushlight_model_free(model: Pointer): void;

  _rushlight_method_call(
    method: Pointer,
    values: Pointer,
    names: Pointer,
    count: number,
    out: Pointer,
  ): Status;
  _rushlight_method_signature: Getter;
  _rushlight_method_parameters: Getter;
  _rushlight_method_sample_arguments: Getter;
  _rushlight_method_free(method: Pointer): void;

  _rushlight_new_none(out: Pointer): Status;
  _rushlight_new_bool(truth: number, out: Pointer): Status;
  _rushlight_new_int(number: bigint, out: Pointer): Status;
  _rushlight_new_float(number: number, out: Pointer): Status;
  _rushlight_new_complex(real: number, imag: number, out: Pointer): Status;
  _rushlight_new_string(text: Pointer, size: number, out: Pointer): Status;
  _rushlight_new_list(items: Pointer, count: number, out: Pointer): Status;
  _rushlight_new_tuple(items: Pointer, count: number, out: Pointer): Status;
  _rushlight_new_dict(keys: Pointer, items: Pointer, count: number, out: Pointer): Status;

  _rushlight_value_share: Getter;
  _rushlight_value_free(value: Pointer): void;
  _rushlight_value_kind: Getter;
  _rushlight_value_bool: Getter;
  _rushlight_value_int: Getter;
  _rushlight_value_float: Getter;
  _rushlight_value_complex: Getter;
  _rushlight_value_device: Getter;
  _rushlight_value_contents: Getter;
  _rushlight_value_type_name: Getter;
  _rushlight_value_string(value: Pointer, text: Pointer, size: Pointer): Status;
  _rushlight_value_show: Getter;
  _rushlight_value_size: Getter;
  _rushlight_value_item(value: Pointer, index: bigint, out: Pointer): Status;
  _rushlight_value_field: GetterByName;
  _rushlight_value_field_names: Getter;
  _rushlight_value_entries: Getter;

  _rushlight_tensor_copy: TensorMaker;
  _rushlight_tensor_describe: Getter;
  _rushlight_tensor_read(tensor: Pointer, dtype: number, to: Pointer, bytes: number): Status;
}

export type Getter = (handle: Pointer, out: Pointer) => Status;
type GetterByName = (handle: Pointer, name: Pointer, out: Pointer) => Status;
type TensorMaker = (
  data: Pointer,
  dtype: number,
  sizes: Pointer,
  rank: number,
  out: Pointer,
) => Status;

export default function instantiate(options: {
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ): void;
  print(line: string): void;
}): Promise<Native>;
