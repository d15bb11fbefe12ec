add_library(mock_driver SHARED mock_driver.cpp)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

foreach(suite doctor hint reset terminal watch)
  add_shell_tests(help.${suite} ${suite}_test.sh "LAB=$<TARGET_FILE:lab>" "MOCK_DRIVER=$<TARGET_FILE_DIR:mock_driver>"
                  "CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}")
endforeach()
