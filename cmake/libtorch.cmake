# What makes rushlight look like libtorch: the paths that its users include, and an installed folder
# in its layout.
set(libtorch_version 2.13.0)
set(libtorch_folder ${PROJECT_BINARY_DIR}/libtorch)

# Each of these gives all of <torch/script.h>.
set(libtorch_headers
    ATen/ATen.h ATen/Context.h ATen/Device.h ATen/DeviceGuard.h ATen/Functions.h ATen/Parallel.h
    ATen/Tensor.h ATen/TensorIndexing.h ATen/core/Dict.h ATen/core/List.h ATen/core/Tensor.h
    ATen/core/TensorBody.h ATen/core/function_schema.h ATen/core/grad_mode.h ATen/core/ivalue.h
    ATen/core/jit_type.h
    c10/core/Device.h c10/core/DeviceGuard.h c10/core/DeviceType.h c10/core/GradMode.h
    c10/core/InferenceMode.h c10/core/Scalar.h c10/core/ScalarType.h c10/core/TensorOptions.h
    c10/util/ArrayRef.h c10/util/BFloat16.h c10/util/Exception.h c10/util/Half.h
    c10/util/Optional.h c10/util/StringUtil.h
    torch/all.h torch/autograd.h torch/cuda.h torch/fft.h torch/mps.h torch/nn/functional.h
    torch/nn/utils/rnn.h torch/serialize.h torch/special.h torch/jit.h torch/types.h torch/utils.h
    torch/version.h
    torch/csrc/api/include/torch/all.h torch/csrc/api/include/torch/cuda.h
    torch/csrc/api/include/torch/torch.h torch/csrc/api/include/torch/types.h
    torch/csrc/api/include/torch/version.h
    torch/csrc/autograd/autograd.h torch/csrc/autograd/grad_mode.h torch/csrc/autograd/variable.h
    torch/csrc/autograd/generated/variable_factories.h torch/csrc/jit/runtime/jit_exception.h
    torch/csrc/autograd/profiler.h
    torch/csrc/jit/passes/freeze_module.h torch/csrc/jit/passes/frozen_graph_optimizations.h
    torch/csrc/jit/api/module.h torch/csrc/jit/passes/tensorexpr_fuser.h
    torch/csrc/jit/python/update_graph_executor_opt.h torch/csrc/jit/runtime/graph_executor.h
    torch/csrc/jit/runtime/profiling_graph_executor_impl.h torch/csrc/jit/serialization/import.h
    torch/csrc/jit/serialization/pickle.h
    ATen/AccumulateType.h ATen/CPUGeneratorImpl.h ATen/Dispatch.h ATen/OpMathType.h ATen/Operators.h
    ATen/TensorOperators.h ATen/TensorUtils.h ATen/core/Generator.h ATen/core/LegacyTypeDispatch.h
    ATen/core/TensorAccessor.h ATen/core/dispatch/Dispatcher.h
    ATen/core/op_registration/op_registration.h ATen/core/stack.h
    c10/core/DispatchKey.h c10/core/Layout.h c10/core/MemoryFormat.h c10/core/SymInt.h
    c10/macros/Export.h c10/macros/Macros.h c10/util/Logging.h c10/util/OptionalArrayRef.h
    c10/util/complex.h c10/util/intrusive_ptr.h c10/util/irange.h c10/util/string_view.h
    caffe2/serialize/inline_container.h
    torch/csrc/autograd/autograd_not_implemented_fallback.h torch/csrc/autograd/custom_function.h
    torch/csrc/autograd/function.h torch/extension.h torch/library.h
    torch/serialize/archive.h)
foreach(header ${libtorch_headers})
  file(CONFIGURE OUTPUT ${libtorch_folder}/include/${header} CONTENT "#include <torch/script.h>\n")
endforeach()
# Programs count on these to bring the CUDA runtime too.
foreach(header ATen/cuda/CUDAContext.h c10/cuda/CUDACachingAllocator.h c10/cuda/CUDAFunctions.h
               c10/cuda/CUDAGuard.h c10/cuda/CUDAStream.h)
  file(CONFIGURE OUTPUT ${libtorch_folder}/include/${header} CONTENT
       "#if __has_include(<cuda_runtime_api.h>)\n#include <cuda_runtime_api.h>\n#endif\n\
#include <torch/script.h>\n")
endforeach()

function(install_libtorch_layout)
  set(root ${CMAKE_INSTALL_LIBDIR}/rushlight/libtorch)
  set(ours ${PROJECT_SOURCE_DIR}/include/rushlight)
  install(DIRECTORY ${libtorch_folder}/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rushlight/libtorch)
  install(DIRECTORY ${libtorch_folder}/include/ ${ours}/libtorch/ DESTINATION ${root}/include)
  install(DIRECTORY ${ours} DESTINATION ${root}/include PATTERN libtorch EXCLUDE)

  # A program that links any of them needs the library by its own name, and looks for it here.
  set(names libtorch libtorch_cpu libc10)
  if(WIN32)
    set(linked_suffix ${CMAKE_IMPORT_LIBRARY_SUFFIX})
    foreach(name ${names})
      install(FILES $<TARGET_LINKER_FILE:rushlight_shared> DESTINATION ${root}/lib
              RENAME ${name}${linked_suffix})
    endforeach()
    install(FILES $<TARGET_FILE:rushlight_shared> DESTINATION ${root}/lib)
  else()
    set(linked_suffix ${CMAKE_SHARED_LIBRARY_SUFFIX})
    list(TRANSFORM names APPEND ${linked_suffix})
    file(MAKE_DIRECTORY ${libtorch_folder}/lib)
    foreach(name ${names} ${rushlight_soname})
      file(CREATE_LINK ../../../${rushlight_soname} ${libtorch_folder}/lib/${name} SYMBOLIC)
    endforeach()
    install(DIRECTORY ${libtorch_folder}/lib DESTINATION ${root})
  endif()

  write_basic_package_version_file(${libtorch_folder}/TorchConfigVersion.cmake
                                   VERSION ${libtorch_version} COMPATIBILITY AnyNewerVersion)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/TorchConfig.cmake.in
                 ${libtorch_folder}/TorchConfig.cmake @ONLY)
  install(FILES ${libtorch_folder}/TorchConfig.cmake ${libtorch_folder}/TorchConfigVersion.cmake
          DESTINATION ${root}/share/cmake/Torch)
endfunction()
