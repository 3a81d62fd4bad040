<abi-corpus version='2.1' soname='libgpushim.so.0'>
  <elf-function-symbols>
    <elf-symbol name='gpushim_args_bool' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_buffer' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_f32' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_f64' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_i16' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_i32' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_i64' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_i8' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_init' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_ptr' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_args_struct' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_backend_get' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_backend_select' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_backend_status' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_backend_symbol' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_batch_allow_shared' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_batch_begin' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_batch_end' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_batch_flush' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_address' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_allocate' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_allocated' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_copy' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_create' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_destroy' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_download' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_download_async' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_ensure' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_fill' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_free' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_map' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_range' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_size' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_upload' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_upload_async' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_view' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_buffer_zero' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_check' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_copy' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_copy_async' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_copy_strided' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_copy_strided_async' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_device_count' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_device_get' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_device_get_attribute' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_device_memory' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_device_name' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_device_native' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_device_set' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_device_summary' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_device_sync' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_error_set' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_event_create' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_event_destroy' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_event_elapsed' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_event_native' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_event_query' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_event_record' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_event_sync' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_get' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_pool_create' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_pool_destroy' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_pool_free_ids' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_pool_query' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_query' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_release' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_set_direction' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_set_location' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_field_set_shape' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_fill' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_free' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_gpu_available' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_kernel_get_attribute' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_kernel_native' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_kernel_suggest_block' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_kernel_tune' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_last_error' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_launch' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_load' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_log_set' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_malloc' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_managed_attach' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_managed_free' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_managed_malloc' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_managed_prefetch' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_module_compile' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_module_compile_file' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_module_get_global' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_module_get_kernel' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_module_load' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_module_load_file' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_module_log' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_module_unload' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_pinned_free' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_pinned_malloc' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_pinned_register' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_pinned_unregister' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_pointer_query' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_pool_query' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_pool_set_limit' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_pool_trim' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_range_pop' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_range_push' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_status_name' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_create' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_destroy' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_device' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_name' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_native' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_priority' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_query' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_set_name' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_sync' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_wait' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_stream_wrap' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gpushim_version' version='GPUSHIM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='../src/api/base.cpp' language='LANG_C_plus_plus_14'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='gpushim_log_callback' type-id='0653335c' id='9a6f8670'/>
    <typedef-decl name='gpushim_log_level' type-id='3ff5601b' id='ff1a99e7'/>
    <typedef-decl name='gpushim_status' type-id='3ff5601b' id='b7b812b2'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='f071580a' size-in-bits='64' id='0653335c'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='gpushim_version' mangled-name='gpushim_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_version@@GPUSHIM_0.1'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gpushim_last_error' mangled-name='gpushim_last_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_last_error@@GPUSHIM_0.1'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gpushim_error_set' mangled-name='gpushim_error_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_error_set@@GPUSHIM_0.1'>
      <parameter type-id='b7b812b2' name='status'/>
      <parameter type-id='80f4b756' name='message'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_status_name' mangled-name='gpushim_status_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_status_name@@GPUSHIM_0.1'>
      <parameter type-id='b7b812b2' name='status'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gpushim_check' mangled-name='gpushim_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_check@@GPUSHIM_0.1'>
      <parameter type-id='b7b812b2' name='status'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_log_set' mangled-name='gpushim_log_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_log_set@@GPUSHIM_0.1'>
      <parameter type-id='ff1a99e7' name='level'/>
      <parameter type-id='9a6f8670' name='callback'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-type size-in-bits='64' id='f071580a'>
      <parameter type-id='ff1a99e7'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../src/api/batch.cpp' language='LANG_C_plus_plus_14'>
    <typedef-decl name='gpushim_stream' type-id='b35f60f6' id='90ffd130'/>
    <pointer-type-def type-id='ea929a00' size-in-bits='64' id='b35f60f6'/>
    <class-decl name='gpushim_stream_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='ea929a00'/>
    <function-decl name='gpushim_batch_begin' mangled-name='gpushim_batch_begin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_batch_begin@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_batch_end' mangled-name='gpushim_batch_end' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_batch_end@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_batch_flush' mangled-name='gpushim_batch_flush' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_batch_flush@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_batch_allow_shared' mangled-name='gpushim_batch_allow_shared' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_batch_allow_shared@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='95e97e5e' name='allowed'/>
      <return type-id='b7b812b2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/api/buffer.cpp' language='LANG_C_plus_plus_14'>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='gpushim_buffer' type-id='2d19cb58' id='7ac6252a'/>
    <typedef-decl name='size_t' type-id='f0981eec' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <pointer-type-def type-id='7ac6252a' size-in-bits='64' id='afe630c3'/>
    <pointer-type-def type-id='1881969a' size-in-bits='64' id='2d19cb58'/>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='gpushim_buffer_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='1881969a'/>
    <class-decl name='gpushim_stream_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='ea929a01'/>
    <function-decl name='gpushim_buffer_create' mangled-name='gpushim_buffer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_create@@GPUSHIM_0.1'>
      <parameter type-id='afe630c3' name='buffer'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_destroy' mangled-name='gpushim_buffer_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_destroy@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_allocate' mangled-name='gpushim_buffer_allocate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_allocate@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_map' mangled-name='gpushim_buffer_map' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_map@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='eaa32e2f' name='array'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_free' mangled-name='gpushim_buffer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_free@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_ensure' mangled-name='gpushim_buffer_ensure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_ensure@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='8f92235e' name='flags'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_view' mangled-name='gpushim_buffer_view' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_view@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='parent'/>
      <parameter type-id='b59d7dce' name='offset'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='afe630c3' name='view'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_allocated' mangled-name='gpushim_buffer_allocated' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_allocated@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='7292109c' name='allocated'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_size' mangled-name='gpushim_buffer_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_size@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_address' mangled-name='gpushim_buffer_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_address@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='63e171df' name='address'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_range' mangled-name='gpushim_buffer_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_range@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='b59d7dce' name='offset'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='63e171df' name='address'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_zero' mangled-name='gpushim_buffer_zero' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_zero@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='b59d7dce' name='offset'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_fill' mangled-name='gpushim_buffer_fill' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_fill@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='b59d7dce' name='offset'/>
      <parameter type-id='eaa32e2f' name='value'/>
      <parameter type-id='b59d7dce' name='value_bytes'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_upload' mangled-name='gpushim_buffer_upload' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_upload@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='b59d7dce' name='offset'/>
      <parameter type-id='eaa32e2f' name='from'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_upload_async' mangled-name='gpushim_buffer_upload_async' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_upload_async@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='b59d7dce' name='offset'/>
      <parameter type-id='eaa32e2f' name='from'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_download' mangled-name='gpushim_buffer_download' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_download@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='b59d7dce' name='offset'/>
      <parameter type-id='eaa32e2f' name='to'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_download_async' mangled-name='gpushim_buffer_download_async' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_download_async@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='buffer'/>
      <parameter type-id='b59d7dce' name='offset'/>
      <parameter type-id='eaa32e2f' name='to'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_buffer_copy' mangled-name='gpushim_buffer_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_buffer_copy@@GPUSHIM_0.1'>
      <parameter type-id='7ac6252a' name='to'/>
      <parameter type-id='b59d7dce' name='to_offset'/>
      <parameter type-id='7ac6252a' name='from'/>
      <parameter type-id='b59d7dce' name='from_offset'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/api/device.cpp' language='LANG_C_plus_plus_14'>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='gpushim_backend' type-id='3ff5601b' id='b8db9bf8'/>
    <typedef-decl name='gpushim_device_attribute' type-id='3ff5601b' id='fac3fdb5'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <pointer-type-def type-id='b8db9bf8' size-in-bits='64' id='8bcfe53f'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <function-decl name='gpushim_load' mangled-name='gpushim_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_load@@GPUSHIM_0.1'>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_gpu_available' mangled-name='gpushim_gpu_available' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_gpu_available@@GPUSHIM_0.1'>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='gpushim_backend_select' mangled-name='gpushim_backend_select' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_backend_select@@GPUSHIM_0.1'>
      <parameter type-id='b8db9bf8' name='backend'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_backend_get' mangled-name='gpushim_backend_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_backend_get@@GPUSHIM_0.1'>
      <parameter type-id='8bcfe53f' name='backend'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_backend_status' mangled-name='gpushim_backend_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_backend_status@@GPUSHIM_0.1'>
      <parameter type-id='b8db9bf8' name='backend'/>
      <parameter type-id='7d3cd834' name='reason'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_backend_symbol' mangled-name='gpushim_backend_symbol' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_backend_symbol@@GPUSHIM_0.1'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='63e171df' name='function'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_device_count' mangled-name='gpushim_device_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_device_count@@GPUSHIM_0.1'>
      <parameter type-id='7292109c' name='count'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_device_set' mangled-name='gpushim_device_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_device_set@@GPUSHIM_0.1'>
      <parameter type-id='95e97e5e' name='device'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_device_get' mangled-name='gpushim_device_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_device_get@@GPUSHIM_0.1'>
      <parameter type-id='7292109c' name='device'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_device_sync' mangled-name='gpushim_device_sync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_device_sync@@GPUSHIM_0.1'>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_device_name' mangled-name='gpushim_device_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_device_name@@GPUSHIM_0.1'>
      <parameter type-id='95e97e5e' name='device'/>
      <parameter type-id='7d3cd834' name='name'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_device_summary' mangled-name='gpushim_device_summary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_device_summary@@GPUSHIM_0.1'>
      <parameter type-id='95e97e5e' name='device'/>
      <parameter type-id='7d3cd834' name='summary'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_device_get_attribute' mangled-name='gpushim_device_get_attribute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_device_get_attribute@@GPUSHIM_0.1'>
      <parameter type-id='95e97e5e' name='device'/>
      <parameter type-id='fac3fdb5' name='attribute'/>
      <parameter type-id='cb785ebf' name='value'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_device_memory' mangled-name='gpushim_device_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_device_memory@@GPUSHIM_0.1'>
      <parameter type-id='95e97e5e' name='device'/>
      <parameter type-id='78c01427' name='free_bytes'/>
      <parameter type-id='78c01427' name='total_bytes'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_device_native' mangled-name='gpushim_device_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_device_native@@GPUSHIM_0.1'>
      <parameter type-id='95e97e5e' name='device'/>
      <parameter type-id='63e171df' name='context'/>
      <return type-id='b7b812b2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/api/field.cpp' language='LANG_C_plus_plus_14'>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='192' id='3160e158'>
      <subrange length='3' type-id='f0981eec' id='56f209d2'/>
    </array-type-def>
    <class-decl name='gpushim_field_info' size-in-bits='448' is-struct='yes' naming-typedef-id='3fdb21a1' visibility='default' id='f3767b7c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='shape' type-id='3160e158' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='element_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='id' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='direction' type-id='153e9171' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='location' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gpushim_field_pool_info' size-in-bits='448' is-struct='yes' naming-typedef-id='70e6da2c' visibility='default' id='141b3da7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='padded' type-id='3160e158' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='width' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='element_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='blocks' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='gpushim_direction' type-id='3ff5601b' id='153e9171'/>
    <typedef-decl name='gpushim_field' type-id='7ac6252a' id='5548e59c'/>
    <typedef-decl name='gpushim_field_info' type-id='f3767b7c' id='3fdb21a1'/>
    <typedef-decl name='gpushim_field_pool' type-id='2aa5fe15' id='3a78646f'/>
    <typedef-decl name='gpushim_field_pool_info' type-id='141b3da7' id='70e6da2c'/>
    <pointer-type-def type-id='5548e59c' size-in-bits='64' id='7b86a377'/>
    <pointer-type-def type-id='3fdb21a1' size-in-bits='64' id='c162729a'/>
    <pointer-type-def type-id='3a78646f' size-in-bits='64' id='6ba9abf4'/>
    <pointer-type-def type-id='53212e15' size-in-bits='64' id='2aa5fe15'/>
    <pointer-type-def type-id='70e6da2c' size-in-bits='64' id='662f3b5f'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <class-decl name='gpushim_buffer_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='1881969b'/>
    <class-decl name='gpushim_field_pool_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='53212e15'/>
    <class-decl name='gpushim_stream_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='ea929a02'/>
    <function-decl name='gpushim_field_pool_create' mangled-name='gpushim_field_pool_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_pool_create@@GPUSHIM_0.1'>
      <parameter type-id='b59d7dce' name='nx'/>
      <parameter type-id='b59d7dce' name='ny'/>
      <parameter type-id='b59d7dce' name='nz'/>
      <parameter type-id='b59d7dce' name='element_bytes'/>
      <parameter type-id='b59d7dce' name='width'/>
      <parameter type-id='6ba9abf4' name='pool'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_field_pool_destroy' mangled-name='gpushim_field_pool_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_pool_destroy@@GPUSHIM_0.1'>
      <parameter type-id='3a78646f' name='pool'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_field_pool_query' mangled-name='gpushim_field_pool_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_pool_query@@GPUSHIM_0.1'>
      <parameter type-id='3a78646f' name='pool'/>
      <parameter type-id='662f3b5f' name='info'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_field_pool_free_ids' mangled-name='gpushim_field_pool_free_ids' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_pool_free_ids@@GPUSHIM_0.1'>
      <parameter type-id='3a78646f' name='pool'/>
      <parameter type-id='4aafb922' name='ids'/>
      <parameter type-id='b59d7dce' name='capacity'/>
      <parameter type-id='78c01427' name='count'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_field_get' mangled-name='gpushim_field_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_get@@GPUSHIM_0.1'>
      <parameter type-id='3a78646f' name='pool'/>
      <parameter type-id='153e9171' name='direction'/>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='7b86a377' name='field'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_field_release' mangled-name='gpushim_field_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_release@@GPUSHIM_0.1'>
      <parameter type-id='5548e59c' name='field'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_field_query' mangled-name='gpushim_field_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_query@@GPUSHIM_0.1'>
      <parameter type-id='5548e59c' name='field'/>
      <parameter type-id='c162729a' name='info'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_field_set_direction' mangled-name='gpushim_field_set_direction' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_set_direction@@GPUSHIM_0.1'>
      <parameter type-id='5548e59c' name='field'/>
      <parameter type-id='153e9171' name='direction'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_field_set_shape' mangled-name='gpushim_field_set_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_set_shape@@GPUSHIM_0.1'>
      <parameter type-id='5548e59c' name='field'/>
      <parameter type-id='b59d7dce' name='n1'/>
      <parameter type-id='b59d7dce' name='n2'/>
      <parameter type-id='b59d7dce' name='n3'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_field_set_location' mangled-name='gpushim_field_set_location' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_field_set_location@@GPUSHIM_0.1'>
      <parameter type-id='5548e59c' name='field'/>
      <parameter type-id='3ff5601b' name='location'/>
      <return type-id='b7b812b2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/api/launch.cpp' language='LANG_C_plus_plus_14'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <type-decl name='short int' size-in-bits='16' id='95e97e60'/>
    <type-decl name='signed char' size-in-bits='8' id='28577a57'/>
    <class-decl name='gpushim_dim3' size-in-bits='96' is-struct='yes' naming-typedef-id='169f506f' visibility='default' id='645b1f06'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='x' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='y' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='z' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gpushim_kernel_args' size-in-bits='43136' is-struct='yes' naming-typedef-id='e6446577' visibility='default' id='a7c48814'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='opaque' type-id='c29a8da1' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int16_t' type-id='95e97e60' id='03896e23'/>
    <typedef-decl name='__int8_t' type-id='28577a57' id='2171a512'/>
    <typedef-decl name='__uint64_t' type-id='f0981eec' id='8910171f'/>
    <typedef-decl name='gpushim_dim3' type-id='645b1f06' id='169f506f'/>
    <typedef-decl name='gpushim_kernel' type-id='3c375f7b' id='9acb0595'/>
    <typedef-decl name='gpushim_kernel_args' type-id='a7c48814' id='e6446577'/>
    <typedef-decl name='int16_t' type-id='03896e23' id='23bd8cb5'/>
    <typedef-decl name='int8_t' type-id='2171a512' id='ee31ee44'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='43136' id='c29a8da1'>
      <subrange length='674' type-id='f0981eec' id='35208b9e'/>
    </array-type-def>
    <qualified-type-def type-id='e6446577' const='yes' id='88350767'/>
    <pointer-type-def type-id='88350767' size-in-bits='64' id='b87a7e37'/>
    <pointer-type-def type-id='e6446577' size-in-bits='64' id='557a4a22'/>
    <pointer-type-def type-id='a486b75b' size-in-bits='64' id='3c375f7b'/>
    <class-decl name='gpushim_buffer_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='1881969c'/>
    <class-decl name='gpushim_kernel_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='a486b75b'/>
    <class-decl name='gpushim_stream_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='ea929a03'/>
    <function-decl name='gpushim_args_init' mangled-name='gpushim_args_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_init@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_bool' mangled-name='gpushim_args_bool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_bool@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='c894953d' name='value'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_i8' mangled-name='gpushim_args_i8' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_i8@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='ee31ee44' name='value'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_i16' mangled-name='gpushim_args_i16' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_i16@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='23bd8cb5' name='value'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_i32' mangled-name='gpushim_args_i32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_i32@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='3ff5601b' name='value'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_i64' mangled-name='gpushim_args_i64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_i64@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='9da381c4' name='value'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_f32' mangled-name='gpushim_args_f32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_f32@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='a6c45d85' name='value'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_f64' mangled-name='gpushim_args_f64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_f64@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='a0eb0f08' name='value'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_ptr' mangled-name='gpushim_args_ptr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_ptr@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='eaa32e2f' name='value'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_buffer' mangled-name='gpushim_args_buffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_buffer@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='7ac6252a' name='buffer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_args_struct' mangled-name='gpushim_args_struct' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_args_struct@@GPUSHIM_0.1'>
      <parameter type-id='557a4a22' name='args'/>
      <parameter type-id='eaa32e2f' name='value'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='b59d7dce' name='alignment'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gpushim_launch' mangled-name='gpushim_launch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_launch@@GPUSHIM_0.1'>
      <parameter type-id='9acb0595' name='kernel'/>
      <parameter type-id='169f506f' name='grid'/>
      <parameter type-id='169f506f' name='block'/>
      <parameter type-id='b59d7dce' name='shared_bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='b87a7e37' name='args'/>
      <return type-id='b7b812b2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/api/memory.cpp' language='LANG_C_plus_plus_14'>
    <class-decl name='gpushim_pointer_info' size-in-bits='256' is-struct='yes' naming-typedef-id='ad163732' visibility='default' id='5111f453'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='faf2d496' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='device' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='base' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gpushim_pool_info' size-in-bits='320' is-struct='yes' naming-typedef-id='c2049a17' visibility='default' id='76823850'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='in_use' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='idle' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='peak' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='idle_limit' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='gpushim_attach' type-id='3ff5601b' id='95b27f05'/>
    <typedef-decl name='gpushim_memory_kind' type-id='3ff5601b' id='faf2d496'/>
    <typedef-decl name='gpushim_pointer_info' type-id='5111f453' id='ad163732'/>
    <typedef-decl name='gpushim_pool_info' type-id='76823850' id='c2049a17'/>
    <typedef-decl name='ptrdiff_t' type-id='95e97e5f' id='fc84bffe'/>
    <qualified-type-def type-id='fc84bffe' const='yes' id='ba5c718e'/>
    <pointer-type-def type-id='ba5c718e' size-in-bits='64' id='0386e52c'/>
    <qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
    <pointer-type-def type-id='d0fa5dde' size-in-bits='64' id='ee21e71c'/>
    <pointer-type-def type-id='ad163732' size-in-bits='64' id='d12e2d63'/>
    <pointer-type-def type-id='c2049a17' size-in-bits='64' id='828d5de6'/>
    <class-decl name='gpushim_stream_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='ea929a04'/>
    <function-decl name='gpushim_malloc' mangled-name='gpushim_malloc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_malloc@@GPUSHIM_0.1'>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='63e171df' name='address'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_free' mangled-name='gpushim_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_free@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='address'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_copy' mangled-name='gpushim_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_copy@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='to'/>
      <parameter type-id='eaa32e2f' name='from'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_copy_async' mangled-name='gpushim_copy_async' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_copy_async@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='to'/>
      <parameter type-id='eaa32e2f' name='from'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_copy_strided' mangled-name='gpushim_copy_strided' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_copy_strided@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='to'/>
      <parameter type-id='0386e52c' name='to_strides'/>
      <parameter type-id='eaa32e2f' name='from'/>
      <parameter type-id='0386e52c' name='from_strides'/>
      <parameter type-id='b59d7dce' name='element_bytes'/>
      <parameter type-id='95e97e5e' name='rank'/>
      <parameter type-id='ee21e71c' name='extents'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_copy_strided_async' mangled-name='gpushim_copy_strided_async' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_copy_strided_async@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='to'/>
      <parameter type-id='0386e52c' name='to_strides'/>
      <parameter type-id='eaa32e2f' name='from'/>
      <parameter type-id='0386e52c' name='from_strides'/>
      <parameter type-id='b59d7dce' name='element_bytes'/>
      <parameter type-id='95e97e5e' name='rank'/>
      <parameter type-id='ee21e71c' name='extents'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_fill' mangled-name='gpushim_fill' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_fill@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='address'/>
      <parameter type-id='eaa32e2f' name='value'/>
      <parameter type-id='b59d7dce' name='value_bytes'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_pinned_malloc' mangled-name='gpushim_pinned_malloc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_pinned_malloc@@GPUSHIM_0.1'>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='63e171df' name='address'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_pinned_free' mangled-name='gpushim_pinned_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_pinned_free@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='address'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_pinned_register' mangled-name='gpushim_pinned_register' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_pinned_register@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='address'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_pinned_unregister' mangled-name='gpushim_pinned_unregister' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_pinned_unregister@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='address'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_managed_malloc' mangled-name='gpushim_managed_malloc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_managed_malloc@@GPUSHIM_0.1'>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='95b27f05' name='attach'/>
      <parameter type-id='63e171df' name='address'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_managed_free' mangled-name='gpushim_managed_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_managed_free@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='address'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_managed_attach' mangled-name='gpushim_managed_attach' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_managed_attach@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='address'/>
      <parameter type-id='95b27f05' name='attach'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_managed_prefetch' mangled-name='gpushim_managed_prefetch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_managed_prefetch@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='address'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='95e97e5e' name='device'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_pointer_query' mangled-name='gpushim_pointer_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_pointer_query@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='address'/>
      <parameter type-id='d12e2d63' name='info'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_pool_query' mangled-name='gpushim_pool_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_pool_query@@GPUSHIM_0.1'>
      <parameter type-id='95e97e5e' name='device'/>
      <parameter type-id='828d5de6' name='info'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_pool_trim' mangled-name='gpushim_pool_trim' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_pool_trim@@GPUSHIM_0.1'>
      <parameter type-id='95e97e5e' name='device'/>
      <parameter type-id='b59d7dce' name='keep_bytes'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_pool_set_limit' mangled-name='gpushim_pool_set_limit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_pool_set_limit@@GPUSHIM_0.1'>
      <parameter type-id='95e97e5e' name='device'/>
      <parameter type-id='b59d7dce' name='idle_bytes'/>
      <return type-id='b7b812b2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/api/module.cpp' language='LANG_C_plus_plus_14'>
    <typedef-decl name='gpushim_kernel_attribute' type-id='3ff5601b' id='84a68daa'/>
    <typedef-decl name='gpushim_module' type-id='8ce45b9e' id='40617ad8'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <pointer-type-def type-id='9acb0595' size-in-bits='64' id='14708836'/>
    <pointer-type-def type-id='40617ad8' size-in-bits='64' id='b398c555'/>
    <pointer-type-def type-id='cf3e7968' size-in-bits='64' id='8ce45b9e'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <class-decl name='gpushim_kernel_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='a486b75c'/>
    <class-decl name='gpushim_module_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='cf3e7968'/>
    <function-decl name='gpushim_module_compile' mangled-name='gpushim_module_compile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_module_compile@@GPUSHIM_0.1'>
      <parameter type-id='80f4b756' name='source'/>
      <parameter type-id='13956559' name='options'/>
      <parameter type-id='b59d7dce' name='option_count'/>
      <parameter type-id='b398c555' name='module'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_module_compile_file' mangled-name='gpushim_module_compile_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_module_compile_file@@GPUSHIM_0.1'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='13956559' name='options'/>
      <parameter type-id='b59d7dce' name='option_count'/>
      <parameter type-id='b398c555' name='module'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_module_load' mangled-name='gpushim_module_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_module_load@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='image'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='b398c555' name='module'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_module_load_file' mangled-name='gpushim_module_load_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_module_load_file@@GPUSHIM_0.1'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='b398c555' name='module'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_module_unload' mangled-name='gpushim_module_unload' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_module_unload@@GPUSHIM_0.1'>
      <parameter type-id='40617ad8' name='module'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_module_log' mangled-name='gpushim_module_log' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_module_log@@GPUSHIM_0.1'>
      <parameter type-id='40617ad8' name='module'/>
      <parameter type-id='7d3cd834' name='log'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_module_get_kernel' mangled-name='gpushim_module_get_kernel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_module_get_kernel@@GPUSHIM_0.1'>
      <parameter type-id='40617ad8' name='module'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='14708836' name='kernel'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_module_get_global' mangled-name='gpushim_module_get_global' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_module_get_global@@GPUSHIM_0.1'>
      <parameter type-id='40617ad8' name='module'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='63e171df' name='address'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_kernel_get_attribute' mangled-name='gpushim_kernel_get_attribute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_kernel_get_attribute@@GPUSHIM_0.1'>
      <parameter type-id='9acb0595' name='kernel'/>
      <parameter type-id='84a68daa' name='attribute'/>
      <parameter type-id='cb785ebf' name='value'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_kernel_suggest_block' mangled-name='gpushim_kernel_suggest_block' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_kernel_suggest_block@@GPUSHIM_0.1'>
      <parameter type-id='9acb0595' name='kernel'/>
      <parameter type-id='b59d7dce' name='shared_bytes'/>
      <parameter type-id='90421557' name='threads'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_kernel_native' mangled-name='gpushim_kernel_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_kernel_native@@GPUSHIM_0.1'>
      <parameter type-id='9acb0595' name='kernel'/>
      <parameter type-id='63e171df' name='native'/>
      <return type-id='b7b812b2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/api/profile.cpp' language='LANG_C_plus_plus_14'>
    <class-decl name='gpushim_shape' size-in-bits='256' is-struct='yes' naming-typedef-id='72d564e5' visibility='default' id='5daad96e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='grid' type-id='169f506f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='block' type-id='169f506f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='shared_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='gpushim_shape' type-id='5daad96e' id='72d564e5'/>
    <qualified-type-def type-id='72d564e5' const='yes' id='6da64cd5'/>
    <pointer-type-def type-id='6da64cd5' size-in-bits='64' id='9bcb356d'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <class-decl name='gpushim_kernel_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='a486b75d'/>
    <class-decl name='gpushim_stream_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='ea929a05'/>
    <function-decl name='gpushim_range_push' mangled-name='gpushim_range_push' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_range_push@@GPUSHIM_0.1'>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_range_pop' mangled-name='gpushim_range_pop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_range_pop@@GPUSHIM_0.1'>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_kernel_tune' mangled-name='gpushim_kernel_tune' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_kernel_tune@@GPUSHIM_0.1'>
      <parameter type-id='9acb0595' name='kernel'/>
      <parameter type-id='9bcb356d' name='shapes'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='b87a7e37' name='args'/>
      <parameter type-id='78c01427' name='fastest'/>
      <parameter type-id='7408d286' name='milliseconds'/>
      <return type-id='b7b812b2'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/api/stream.cpp' language='LANG_C_plus_plus_14'>
    <typedef-decl name='gpushim_event' type-id='7b7ff4c4' id='aef96418'/>
    <pointer-type-def type-id='aef96418' size-in-bits='64' id='9327232f'/>
    <pointer-type-def type-id='82f9b6fe' size-in-bits='64' id='7b7ff4c4'/>
    <pointer-type-def type-id='90ffd130' size-in-bits='64' id='826d879d'/>
    <class-decl name='gpushim_event_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='82f9b6fe'/>
    <class-decl name='gpushim_stream_handle' is-struct='yes' visibility='default' is-declaration-only='yes' id='ea929a06'/>
    <function-decl name='gpushim_stream_create' mangled-name='gpushim_stream_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_create@@GPUSHIM_0.1'>
      <parameter type-id='8f92235e' name='flags'/>
      <parameter type-id='95e97e5e' name='priority'/>
      <parameter type-id='826d879d' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_wrap' mangled-name='gpushim_stream_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_wrap@@GPUSHIM_0.1'>
      <parameter type-id='eaa32e2f' name='native'/>
      <parameter type-id='826d879d' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_destroy' mangled-name='gpushim_stream_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_destroy@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_sync' mangled-name='gpushim_stream_sync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_sync@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_query' mangled-name='gpushim_stream_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_query@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='7292109c' name='done'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_wait' mangled-name='gpushim_stream_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_wait@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='aef96418' name='event'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_set_name' mangled-name='gpushim_stream_set_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_set_name@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='80f4b756' name='name'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_name' mangled-name='gpushim_stream_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_name@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='7d3cd834' name='name'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_priority' mangled-name='gpushim_stream_priority' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_priority@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='7292109c' name='priority'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_device' mangled-name='gpushim_stream_device' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_device@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='7292109c' name='device'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_stream_native' mangled-name='gpushim_stream_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_stream_native@@GPUSHIM_0.1'>
      <parameter type-id='90ffd130' name='stream'/>
      <parameter type-id='63e171df' name='native'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_event_create' mangled-name='gpushim_event_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_event_create@@GPUSHIM_0.1'>
      <parameter type-id='8f92235e' name='flags'/>
      <parameter type-id='9327232f' name='event'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_event_destroy' mangled-name='gpushim_event_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_event_destroy@@GPUSHIM_0.1'>
      <parameter type-id='aef96418' name='event'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_event_record' mangled-name='gpushim_event_record' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_event_record@@GPUSHIM_0.1'>
      <parameter type-id='aef96418' name='event'/>
      <parameter type-id='90ffd130' name='stream'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_event_sync' mangled-name='gpushim_event_sync' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_event_sync@@GPUSHIM_0.1'>
      <parameter type-id='aef96418' name='event'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_event_query' mangled-name='gpushim_event_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_event_query@@GPUSHIM_0.1'>
      <parameter type-id='aef96418' name='event'/>
      <parameter type-id='7292109c' name='done'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_event_elapsed' mangled-name='gpushim_event_elapsed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_event_elapsed@@GPUSHIM_0.1'>
      <parameter type-id='aef96418' name='start'/>
      <parameter type-id='aef96418' name='end'/>
      <parameter type-id='7408d286' name='milliseconds'/>
      <return type-id='b7b812b2'/>
    </function-decl>
    <function-decl name='gpushim_event_native' mangled-name='gpushim_event_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gpushim_event_native@@GPUSHIM_0.1'>
      <parameter type-id='aef96418' name='event'/>
      <parameter type-id='63e171df' name='native'/>
      <return type-id='b7b812b2'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
