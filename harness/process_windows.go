package harness

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// family is a job object, which holds a program and its descendants. Windows
// ends them all if the harness itself is killed.
type family struct{ job windows.Handle }

func (f *family) start(cmd *exec.Cmd) (err error) {
	if f.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		if err = f.adopt(cmd.Process.Pid); err != nil {
			_ = cmd.Process.Kill() // the error to report is the first
			_ = cmd.Wait()
		}
	}
	if err != nil {
		f.release()
	}
	return err
}

func (f *family) adopt(pid int) error {
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(handle)
	return windows.AssignProcessToJobObject(f.job, handle)
}

func (f *family) survey()    {}
func (f *family) terminate() { f.kill() }
func (f *family) kill()      { _ = windows.TerminateJobObject(f.job, 1) } // the job may be empty
func (f *family) release()   { _ = windows.CloseHandle(f.job) }

// unread cannot look into a pipe here.
func (p *process) unread() bool { return false }
